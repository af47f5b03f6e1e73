"""Listing directories, and finding files by name or content."""
