"""Tools and agents that live in other processes, reached over MCP, A2A or a REST API."""
