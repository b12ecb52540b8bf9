"""Every text of a conversation with who wrote it, so that a value can be traced to its source."""
