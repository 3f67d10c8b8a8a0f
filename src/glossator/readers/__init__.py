"""A module for each format, each giving Documents, and the sources that they read."""
