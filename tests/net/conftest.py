from support.protocols import stream, wire  # noqa: F401
