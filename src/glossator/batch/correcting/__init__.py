"""Correcting a text, and correcting many files on the workers."""
