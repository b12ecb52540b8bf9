"""Features beside the core."""
