"""A scripted model that needs no server."""

import asyncio
import json
from collections.abc import Callable, Iterable
from typing import Any

from callwright.models import failures
from callwright.models.model import Model
from callwright.models.stream import BodyReader

from .chat import Chat
from .protocol import encode, frame
from .providers import find_provider
from .received import Received
from .refusal import Refused
from .script import Failure, Item, Raw, Script


class ScriptedModel(Model):
    """Plays a script in this process, as strictly as ScriptedServer. `settings` are Model's."""

    def __init__(
        self,
        script: Iterable[Item] | Callable[[Received], Item],
        name: str = "scripted",
        **settings: Any,
    ) -> None:
        super().__init__(name, base_url="http://scripted.invalid", protocol="chat", **settings)
        self.requests: list[Received] = []
        self._script = Script(script)
        self._chat = Chat(find_provider(None), 8)
        self.transport = ScriptedModel._answer  # Unbound, since it is called with the model.

    async def _answer(self, body: bytes, reader: BodyReader) -> None:
        request = Received(json.loads(body))
        self.requests.append(request)
        try:
            self._chat.check(request)
            if request.tokens > self.context_window:
                raise self._chat.overflow(request.tokens, self.context_window) or AssertionError
            answer = self._script.next(request)
        except Refused as refusal:
            answer = refusal.failure
        except Exception as error:  # As a 400, so that the test's own bug is not retried.
            answer = Failure(400, f"The script raised {error!r}", "script_error")
        if isinstance(answer, Failure):
            refusal_body, headers = encode(self._chat.error(answer)), answer.headers
            lowered = {name.lower(): value for name, value in headers.items()}
            raise failures.from_response(answer.status, lowered, refusal_body, "")
        if isinstance(answer, Raw) or answer.cut is not None or answer.reset or answer.error:
            raise failures.from_response(400, {}, b"Broken replies need a ScriptedServer.", "")
        await asyncio.sleep(answer.delay)
        if request.body["stream"]:
            for event in self._chat.events(answer, request):
                reader.feed(frame(event))
        else:
            reader.feed(encode(self._chat.whole(answer, request)))
        reader.close()
