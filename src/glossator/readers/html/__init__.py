"""HTML: prose, data tables and links, as a reader of the page sees them."""
