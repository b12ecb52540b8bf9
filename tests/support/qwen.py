"""What the tests of the Qwen-Agent layer share."""

from itertools import pairwise

from callwright.compat.qwen_agent.utils.output_beautify import typewriter_print

ASK = [{"role": "user", "content": "Go."}]


def llm_at(server, **generate_cfg):
    """The `llm` of a scripted server, with native calls."""
    settings = {"use_raw_api": True, **generate_cfg}
    return {"model": "m", "model_server": server.url, "generate_cfg": settings}


def typed(replies):
    """The last reply, having checked that nothing printed was ever taken back."""
    replies = list(replies)
    texts = [typewriter_print(reply, "") for reply in replies]
    assert all(later.startswith(earlier) for earlier, later in pairwise(texts))
    return replies[-1]
