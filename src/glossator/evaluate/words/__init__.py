"""Measures of the word and link jobs."""
