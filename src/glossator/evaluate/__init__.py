"""Metrics, both papers' experiments, and plots."""
