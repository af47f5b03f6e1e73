"""The tray app, the terminal that stands in for it, and the command line."""
