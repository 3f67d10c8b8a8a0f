"""What OCR engines write."""
