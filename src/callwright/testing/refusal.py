"""How a rule refuses a request."""

import re
from collections.abc import Callable

from .received import Received
from .script import Failure

Rule = Callable[[Received], None]


class Refused(Exception):
    """The request breaks a rule of the hosted service."""

    def __init__(self, message: str, code: str | None = None, status: int = 400) -> None:
        super().__init__(message)
        self.failure = Failure(status, message, code)


def require(condition: object, message: str, code: str | None = None, status: int = 400) -> None:
    if not condition:
        raise Refused(message, code, status)


def is_model(request: Received, pattern: str) -> bool:
    return bool(re.match(pattern, request.body["model"], re.IGNORECASE))


def for_models(pattern: str, *rules: Rule, code: str | None = None) -> Rule:
    """Rules for the models whose names start so. `code` is for refusals that have none."""

    def rule(request: Received) -> None:
        try:
            for each in rules if is_model(request, pattern) else ():
                each(request)
        except Refused as refused:
            failure = refused.failure
            raise Refused(failure.message, failure.code or code, failure.status) from None

    return rule
