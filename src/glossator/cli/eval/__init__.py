"""The commands of `glossator eval`."""
