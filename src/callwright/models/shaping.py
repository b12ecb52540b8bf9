"""Changes a request to one that its model can be sent: for thinking, tools and forced calls."""

from dataclasses import replace

from callwright.messages import Message
from callwright.models.aliases import wire_name
from callwright.models.model import Model
from callwright.models.request import Request


def within_limits(model: Model, request: Request) -> Request:
    thinking = model.thinking if request.thinking is None else request.thinking
    thinking = False if request.constraint else thinking
    if thinking is not request.thinking:
        request = replace(request, thinking=thinking)
    if refused := model.dialect.tools.left_out:
        request = replace(request, offer=request.offer.without(refused))
    return _forced(model, request) if request.forced else request


def _forced(model: Model, request: Request) -> Request:
    """Where a call cannot be forced, ask for it in words."""
    dialect, choice, thinking = model.dialect, request.tool_choice, request.thinking
    forcing = "no" if dialect.tool_format else dialect.forcing
    if model.protocol == "anthropic" and forcing != "no":
        forcing = "no" if thinking else "yes"
    if forcing == "unless thinking" and not thinking and dialect.thinks != "always":
        return replace(request, thinking=False if dialect.thinks == "by default" else thinking)
    if forcing == "unnamed" and choice != "required":
        return replace(request, offer=request.offer.only(choice), tool_choice="required")
    if forcing in ("yes", "unnamed"):
        return request
    wanted = "a tool" if choice == "required" else wire_name(choice, dialect.tools)
    note = Message("user", f"Call {wanted} before you answer.")
    return replace(request, messages=[*request.messages, note], tool_choice="auto")
