"""Tools and agents that live in other processes, reached over MCP and A2A."""
