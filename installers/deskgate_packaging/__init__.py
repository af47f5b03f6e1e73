"""Builds the self-contained packages. Not part of what is installed."""
