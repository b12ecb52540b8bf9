"""Turn plain Python functions into a dependable AI agent."""
