"""Cutting a text where its topic changes."""
