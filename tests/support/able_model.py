"""A scripted model that really does what `callwright check` asks, or lacks one ability."""

import base64
import io
import json
import re

from PIL import Image

from callwright.testing import Call, Reply

COLOURS = {
    (255, 0, 0): "red",
    (0, 160, 0): "green",
    (0, 0, 255): "blue",
    (255, 255, 0): "yellow",
    (0, 0, 0): "black",
}


def wants_thought(body):
    """By any provider's spelling."""
    reasoning = body.get("reasoning") or {}
    efforts = [body.get("reasoning_effort"), reasoning.get("effort")]
    efforts.append((body.get("output_config") or {}).get("effort"))
    return bool(
        body.get("enable_thinking")
        or (body.get("chat_template_kwargs") or {}).get("enable_thinking")
        or (body.get("thinking") or {}).get("type") in ("enabled", "adaptive")
        or reasoning.get("enabled")
        or any(effort not in (None, "none") for effort in efforts)
    )


def able(request, *, thinks=wants_thought, sees=True, parallel=True, obeys=True):
    asked = next(m["content"] for m in request.messages if m["role"] == "user")
    if isinstance(asked, list):
        (url,) = (part["image_url"]["url"] for part in asked if part["type"] == "image_url")
        picture = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
        seen = [COLOURS[colour] for _, colour in picture.getcolors()]
        return " and ".join(seen) if sees else "I see no picture."
    if "Count" in asked:
        return "1, 2, 3, 4, 5, 6, 7, 8, 9"
    if "prime" in asked:
        return Reply("No.", reasoning="7 times 13." if thinks(request.body) else "")
    if "green" in asked:
        return calling(request, [Call("final_answer", {"number": 12, "colour": "green"})])
    last = request.messages[-1]
    if last["role"] == "tool" or "<tool_response>" in last["content"]:
        return "It is " + re.search(r"\d+", last["content"])[0]
    if "morning" in asked and not (
        request.body.get("tool_choice") or (obeys and "Call" in str(last))
    ):
        return "Good morning."
    calls = [Call("locker_code", {"number": int(n)}) for n in re.findall(r"\d", asked)]
    return calling(request, calls if parallel else calls[:1])


def calling(request, calls):
    if request.tools:
        return calls
    if "<tools>" not in str(request.messages[0]):
        return "I have no way to do that."
    written = (json.dumps({"name": call.name, "arguments": call.arguments}) for call in calls)
    return "\n".join(f"<tool_call>{each}</tool_call>" for each in written)
