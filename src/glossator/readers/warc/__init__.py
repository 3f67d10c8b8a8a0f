"""Crawl archives."""
