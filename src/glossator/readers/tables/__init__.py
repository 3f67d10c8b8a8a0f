"""What a table's own terms mean, whatever its format: marks, units, abbreviations, row groups."""
