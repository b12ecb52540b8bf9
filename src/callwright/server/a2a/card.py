"""An agent's card. It names the address by which the caller reached the server."""

from itertools import islice

from a2a import types

from callwright import __version__
from callwright.agent import Agent
from callwright.messages import encodable
from callwright.remote.a2a_parts import APPROVAL

_MAX_SKILLS = 50
_TEXT = ["text/plain", "application/json"]


def describe(agent: Agent, url: str, *, needs_token: bool, notifies: bool) -> types.AgentCard:
    description = encodable(agent.description or f"Hand a task to {agent.name}.")
    # A card is the same for everyone, so it lists no tool that only some are offered.
    common = (pair for pair in agent.setup.toolbox.latest.by_name.items() if not pair[1].when)
    tools = islice(common, _MAX_SKILLS)
    skills = {name: encodable(tool.public_description[:300]) for name, tool in tools}
    card = types.AgentCard(
        name=agent.name,
        description=description,
        version=__version__,
        supported_interfaces=[
            types.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version=version)
            for version in ("1.0", "0.3")
        ],
        capabilities=types.AgentCapabilities(
            streaming=True,
            push_notifications=notifies,
            extensions=[
                types.AgentExtension(uri=APPROVAL, description="Some calls wait for approval.")
            ],
        ),
        default_input_modes=[*_TEXT, "application/pdf", "image/*"],
        default_output_modes=_TEXT,
        skills=[
            types.AgentSkill(id=name, name=name, description=about or name, tags=[name])
            for name, about in (skills or {agent.name: description}).items()
        ],
    )
    if needs_token:
        card.security_schemes["token"].http_auth_security_scheme.scheme = "Bearer"
        card.security_requirements.add().schemes.get_or_create("token")
    return card
