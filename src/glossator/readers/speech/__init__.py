"""Subtitles, and what speech recognisers write."""
