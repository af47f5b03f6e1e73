"""The log of every call: live for the window, and kept in SQLite."""
