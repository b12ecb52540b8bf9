"""`@tool`: says how a function, an agent or another library's tool may be used."""

from collections.abc import Callable, Mapping
from typing import Any, TypedDict, Unpack, overload

from callwright.errors import ConfigError
from callwright.tools.schema import UNIONS
from callwright.tools.tool import Approval, Approvers, Tool, is_foreign, tool_for

_UNSTATED: Any = object()


class _Settings(TypedDict, total=False):
    repeatable: bool
    untrusted: bool
    provenance: bool
    approval: Approval
    approvers: Approvers | None
    when: Callable[..., Any] | None
    timeout: float | None
    name: str | None
    description: str | None
    schema: Mapping[str, Any] | None


@overload
def tool(function: Any, /, **settings: Unpack[_Settings]) -> Tool: ...
@overload
def tool(**settings: Unpack[_Settings]) -> Callable[[Callable[..., Any]], Tool]: ...
def tool(
    function: Any = None,
    /,
    *,
    repeatable: bool = _UNSTATED,
    untrusted: bool = _UNSTATED,
    provenance: bool = _UNSTATED,
    approval: Approval = _UNSTATED,
    approvers: Approvers | None = _UNSTATED,
    when: Callable[..., Any] | None = _UNSTATED,
    timeout: float | None = _UNSTATED,
    name: str | None = None,
    description: str | None = None,
    schema: Mapping[str, Any] | None = None,
) -> Any:
    """Say how a function may be used. A tool has side effects unless it is `repeatable`.

    Mark it `untrusted` if its results may hold a stranger's text, such as the body of a mail.
    `approvers` are the roles that decide its calls, or a function of the owner and the decider.
    `when` says, from `Injected` values, whether a run is offered it.
    `schema` is a handwritten OpenAI tool definition, used in place of the signature.
    If `function` is or wraps a tool, it keeps each setting that is not stated here.
    """
    written = dict((schema or {}).get("function", schema) or {})
    if written.keys() & {"properties", "$ref", *UNIONS} or written.get("type") == "object":
        written = {"parameters": written}
    given = {
        "repeatable": repeatable,
        "untrusted": untrusted,
        "provenance": provenance,
        "approval": approval,
        "approvers": approvers,
        "when": when,
        "timeout": timeout,
    }
    stated: dict[str, Any] = {key: value for key, value in given.items() if value is not _UNSTATED}
    if name := name or written.get("name"):
        stated["name"] = name
    if (description := description or written.get("description")) is not None:
        stated["_description"] = description
    if schema is not None:
        stated["_parameters"] = written.get("parameters") or {}

    def decorate(function: Any) -> Tool:
        if is_foreign(function):
            from callwright.tools.foreign import adapt

            function = adapt(function)
        elif not callable(function) and hasattr(function, "as_tool"):
            function = function.as_tool()
        base = tool_for(function)
        if type(base) is not Tool and stated.keys() & {
            "provenance",
            "repeatable",
            "untrusted",
            "timeout",
            "_parameters",
        }:
            raise ConfigError(
                f"{base.name} is an agent, so it takes only name=, description=, approval=, "
                "approvers= and when=. Set the rest on its own tools, or in its limits."
            )
        if stated.get("approvers") and "approval" not in stated and base.approval is False:
            return base.but(**stated, approval=True)
        return base.but(**stated)

    return decorate if function is None else decorate(function)
