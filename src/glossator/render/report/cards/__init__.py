"""One gloss as HTML. The report and notebooks show the same cards."""
