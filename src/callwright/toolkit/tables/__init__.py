"""Read-only SQL over CSV and Excel files.

The agent's process finds the files (`sources`) and their headers (`layout`). A process of its own
(`worker`) does all that costs time for each row. It imports this package, so keep this file light.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
