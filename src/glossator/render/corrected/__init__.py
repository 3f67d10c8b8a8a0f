"""A file given back in its own format, with its words corrected and all else as it was."""
