"""Word, PowerPoint, spreadsheets and EPUB."""
