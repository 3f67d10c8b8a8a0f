"""Self-contained Markdown chunks, for a search index or a language model."""
