"""Deskgate's service. Imports nothing here: the stdio relay has to start in milliseconds."""

__version__ = "0.1.0"
