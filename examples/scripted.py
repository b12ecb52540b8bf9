"""Lets every example run without a key: set CALLWRIGHT_MODEL to use a real model instead.

A script shows the machinery. It says nothing about how well any model would do the task.
"""

import os

from callwright import Model
from callwright.testing import ScriptedModel


def model(script, variable="CALLWRIGHT_MODEL", **settings):
    name = os.environ.get(variable) or os.environ.get("CALLWRIGHT_MODEL")
    if not name:
        return ScriptedModel(script, **settings)
    settings.pop("name", None)
    return Model(name, base_url=os.environ.get("CALLWRIGHT_BASE_URL"), **settings)
