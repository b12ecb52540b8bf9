"""Every error Callwright raises. The branch of the tree says whose fault it is."""

from collections.abc import Mapping
from typing import Self


class CallwrightError(Exception):
    """Base class. `run_id` names the run that failed, if one had started."""

    run_id: str | None = None
    # For an interface that has words of its own, where the class alone says too little.
    code: str | None = None
    values: Mapping[str, str] = {}

    def coded(self, code: str, **values: str) -> Self:
        self.code, self.values = code, values
        return self


class ConfigError(CallwrightError, ValueError):
    """The program or its environment is set up wrongly."""


class MissingExtra(ConfigError, ImportError):
    """An optional dependency is not installed."""

    def __init__(self, extra: str, feature: str) -> None:
        super().__init__(
            f"{feature} needs the '{extra}' extra. "
            f'In your Callwright checkout, run: pip install ".[{extra}]"'
        )


class ToolError(CallwrightError):
    """Raise this in a tool or a hook to give the model exactly this message."""


class OutcomeUnknown(ToolError):
    """Raise this in a tool that cannot tell whether it took effect. The run will not repeat it."""


class ModelError(CallwrightError):
    """The model service did not give a usable reply."""

    status: int | None = None


class AuthError(ModelError):
    """The service refused the key."""


class BillingError(ModelError):
    """The account has no credit or quota left."""


class ModerationError(ModelError):
    """The service's content filter refused the input or the output."""


class RequestError(ModelError):
    """The service refused the request itself, so sending it again cannot help."""


class ContextTooLong(RequestError):
    """The request does not fit the model's context window."""


class ReplyTooLarge(ModelError):
    """The reply passed a limit on size or nesting."""


class ServiceError(ModelError):
    """Passing trouble: a rate limit, an outage, a timeout or a broken stream."""

    retry_after: float | None = None


class JournalError(CallwrightError):
    """The journal cannot be read or written. What it already holds is intact."""


class RunError(CallwrightError):
    """The run is not in a state that allows what was asked."""


class RunNotFound(RunError):
    """The journal has no run with that id."""


class NotAllowed(RunError):
    """The call is for someone else to decide."""


class RunBusy(RunError):
    """Another writer is working on the run."""


class Overloaded(RunError):
    """The host has as many runs as it takes, or is shutting down."""


class Superseded(RunError):
    """Another writer took the run over, so this one may no longer act."""


class Diverged(RunError):
    """Today's code does not take the steps that the record holds."""
