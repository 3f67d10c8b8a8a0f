"""What is known of words before a text is decoded."""
