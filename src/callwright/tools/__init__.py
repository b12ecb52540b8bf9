"""What a tool step talks to: schemas, arguments and results."""
