"""The default table scorer, which reads a page's terms and its layout."""
