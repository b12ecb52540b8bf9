"""Ready-made tools. Each goes straight into `Agent(tools=[...])` and is imported on first use."""

import lazy_loader

# The public names are listed in __init__.pyi.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
