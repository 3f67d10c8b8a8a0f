"""Which spelling: finds garbled words and reads them."""
