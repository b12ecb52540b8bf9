from support.openapi import other, server  # noqa: F401
