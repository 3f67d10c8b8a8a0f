"""The word paper's experiments."""
