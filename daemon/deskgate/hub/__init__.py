"""The doors that Deskgate serves: the local socket, MCP over it, and the stdio relay to it."""
