"""Names that a speech engine misheard, found by their sound."""
