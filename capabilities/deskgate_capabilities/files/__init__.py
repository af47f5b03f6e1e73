"""Reading, finding and changing files in the exposed folders, with undo."""
