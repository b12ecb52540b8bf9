"""Full Python under bubblewrap.

The workspace is never mounted. `view` says which files the code may see, hands one over when it is
opened, and judges each change that comes back. `inside/` is all that runs in the sandbox.
"""

from callwright.toolkit.python.tools import Python

__all__ = ["Python"]
