"""Whether a word that nobody marked names an entry."""
