"""The hub's TCP port: MDP for clients, the skill routes and the way to /mcp. Slow to import."""
