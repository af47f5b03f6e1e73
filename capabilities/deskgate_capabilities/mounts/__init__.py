"""Other MCP servers, offered behind the gate."""
