"""The table job: the passages that explain each table."""
