"""Measures of the table job."""
