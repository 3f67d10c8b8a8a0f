"""PDF: the engine finds each page's regions, and the rest makes one document of them."""
