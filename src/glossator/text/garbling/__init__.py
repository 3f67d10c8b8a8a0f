"""How clean spellings become garbled ones, and what a language's words look like."""
