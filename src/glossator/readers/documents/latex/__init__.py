"""LaTeX sources. pylatexenc parses them; nothing is run."""
