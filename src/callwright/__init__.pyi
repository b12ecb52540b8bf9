from .agent import Agent as Agent
from .agent.items import Item as Item
from .callers import Caller as Caller
from .capabilities.hooks import Hooks as Hooks
from .errors import CallwrightError as CallwrightError
from .errors import ToolError as ToolError
from .host import Host as Host
from .hosting.runs import Runs as Runs
from .messages import Media as Media
from .messages import Usage as Usage
from .models.model import Model as Model
from .models.model import Price as Price
from .models.router import Router as Router
from .remote.a2a import A2A as A2A
from .remote.mcp import MCP as MCP
from .result import Pending as Pending
from .result import Result as Result
from .run.capability import Capability as Capability
from .run.limits import Limits as Limits
from .run.run import Run as Run
from .strategies import Reflexion as Reflexion
from .tools.context import Injected as Injected
from .tools.context import ToolContext as ToolContext
from .tools.decorator import tool as tool
from .tools.embeddings import LocalEmbedder as LocalEmbedder
from .tools.search import ToolSearch as ToolSearch

__version__: str
