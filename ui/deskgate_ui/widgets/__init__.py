"""What the tray, the prompt and the window share."""
