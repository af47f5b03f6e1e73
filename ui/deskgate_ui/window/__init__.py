"""The main window: status, activity, folders and agents."""
