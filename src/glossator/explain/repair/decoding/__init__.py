"""The lattice of a collection's readings, and its posteriors."""
