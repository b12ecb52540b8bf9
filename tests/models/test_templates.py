"""vLLM and Ollama are asked whether the model's template keeps earlier calls."""

import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route
from support.faults import shop
from support.servers import running

from callwright import Agent, Model


@pytest.mark.parametrize("server", ["vllm", "ollama"])
@pytest.mark.parametrize(("template", "in_prompt"), [("keeps", 0), ("drops", 1), ("secret", 0)])
def test_tools_go_in_the_prompt_only_if_it_drops_them(server, template, in_prompt):
    asked, counted = [], []

    async def tokenize(request):
        counted.append(messages := (await request.json())["messages"])
        shown = messages if template == "keeps" else [each.get("content") for each in messages]
        told = {"count": len(str(shown).split()), "_debug_info": {"rendered_template": str(shown)}}
        return JSONResponse(told if template != "secret" else {})

    async def complete(request):
        asked.append(await request.json())
        choices = [{"message": {"content": "Hi."}}]
        return JSONResponse({"system_fingerprint": f"fp_{server}", "choices": choices})

    ways = {
        "/tokenize" if server == "vllm" else "/api/chat": tokenize,
        "/v1/chat/completions": complete,
    }
    routes = [Route(path, way, methods=["POST"]) for path, way in ways.items()]
    with running(Starlette(routes=routes)) as url:
        agent = Agent(
            Model("ollama:m" if server == "ollama" else "m", base_url=f"{url}/v1"), tools=shop([])
        )
        assert [agent.run("Go.").text for _ in range(2)] == ["Hi."] * 2
    assert len(counted) <= 2 and ("tools" in asked[-1]) != in_prompt
    assert ("<tools>" in str(asked[-1]["messages"])) == in_prompt
