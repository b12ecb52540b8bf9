from support.terminal import cli  # noqa: F401
