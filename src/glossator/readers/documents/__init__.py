"""Files of text and of records."""
