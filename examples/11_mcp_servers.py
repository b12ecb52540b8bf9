"""Tools from two MCP servers, one on stdio and one on HTTP, from one config."""

import subprocess
import sys
from pathlib import Path

from scripted import model

from callwright import MCP, Agent
from callwright.testing import Call

SERVERS = Path(__file__).parent / "mcp_servers"

script = [
    Call("add", {"a": 3, "b": 5}),
    lambda request: Call("multiply", {"a": float(request.results[-1]), "b": 12}),
    lambda request: f"(3+5)x12 = {float(request.results[-1]):g}",
    Call("get_weather", {"city": "北京"}),
    lambda request: f"北京今天{request.results[-1]}。",
]

# An HTTP server is usually running already. Callwright starts the stdio one itself.
weather = subprocess.Popen([sys.executable, SERVERS / "weather.py"], stdout=subprocess.PIPE)
with weather:
    try:
        config = {
            "mcpServers": {
                "math": {"command": sys.executable, "args": [SERVERS / "arithmetic.py"]},
                "weather": {"url": weather.stdout.readline().decode()},
            }
        }
        with MCP(config) as servers:
            agent = Agent(model(script), tools=[servers])
            print(agent.run("计算 (3+5)x12").text)
            print(agent.run("北京今天天气怎么样？").text)
    finally:
        weather.terminate()
