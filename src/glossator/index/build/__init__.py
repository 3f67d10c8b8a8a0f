"""From linked or labelled text to an index's arrays."""
