"""Reads a Chat Completions reply, streamed or whole, in the shapes that servers give it."""

from itertools import groupby
from typing import Any

from callwright.jsontext import as_written
from callwright.messages import Usage, to_json
from callwright.models import failures
from callwright.models.draft import Draft, Piece
from callwright.models.model import Model
from callwright.models.rules import Json

# In a message's state: the name under which its reasoning came, where that was a surprise.
FIELD = "reasoning_field"
_THOUGHT_PARTS = ("thinking", "reasoning")


class Reader:
    def __init__(self, model: Model, draft: Draft) -> None:
        self._model = model
        self._draft = draft
        self._latest: dict[Any, Piece] = {}
        self._field = model.provider.reasoning_field
        # Whether reasoning has come in a field, which `reasoning_details` then only repeats.
        self._has_field = False
        # Small models finish the empty thought that their template opens with a blank line.
        self._may_open_blank = model.small
        self._sealed: list[str] = []
        self._details: list[Json] = []

    def state(self) -> Json:
        state: Json = {}
        if self._field != self._model.provider.reasoning_field:
            state[FIELD] = self._field
        if self._sealed:
            state["encrypted_content"] = "".join(self._sealed)
        if self._details:
            state["reasoning_details"] = _joined(self._details)
        return state

    def whole(self, body: Json) -> None:
        message = self._choice(body).get("message")
        if message is None and not self._draft.is_stopped_short:
            raise failures.from_event(body, self._model.provider.name)
        self._delta(message or {}, whole=True)
        self._draft.ended = True

    def event(self, event: Json) -> None:
        choice = self._choice(event)
        if delta := choice.get("delta"):
            self._delta(delta, whole=False)
        elif choice.get("message") and not self._draft.started:
            self._delta(choice["message"], whole=True)

    def _choice(self, body: Json) -> Json:
        choices = body.get("choices")
        if body.get("error") or (choices is None and ("message" in body or _failed(body))):
            raise failures.from_event(body, self._model.provider.name)
        choice: Json = choices[0] if choices else {}
        if usage := body.get("usage") or choice.get("usage"):
            self._draft.usage = _usage(usage)
        if (finish := choice.get("finish_reason")) and finish != "null":
            self._draft.finish = finish
        return choice

    def _delta(self, delta: Json, *, whole: bool) -> None:
        draft = self._draft
        details = delta.get("reasoning_details")
        for name in ("reasoning_content", "reasoning"):
            if thought := delta.get(name):
                draft.add_reasoning(thought)
                self._field = self._model.dialect.reasoning_field = name
                self._has_field = True
                break
        if details and not self._has_field:
            draft.add_reasoning(_text_of(details))
        content = delta.get("content") or delta.get("refusal") or ()
        for part in [{"text": content}] if isinstance(content, str) else content:
            if part.get("type") in _THOUGHT_PARTS:
                draft.add_reasoning(_text_of(part.get(part["type"]) or [part]))
            elif part.get("text"):
                self._add_text(part["text"])
        if sealed := delta.get("encrypted_content"):
            draft.charge(len(sealed))
            self._sealed.append(sealed)
        if details:
            draft.charge(len(to_json(details)))
            self._details += details
        legacy = delta.get("function_call")
        for fragment in delta.get("tool_calls") or ([{"function": legacy}] if legacy else ()):
            self._fragment(fragment, whole)

    def _add_text(self, text: str) -> None:
        if self._may_open_blank:
            text = text.lstrip("\n")
            self._may_open_blank = not text
        self._draft.add_text(text)

    def _fragment(self, fragment: Json, whole: bool) -> None:
        function = fragment.get("function") or {}
        call_id, name = str(fragment.get("id") or ""), str(function.get("name") or "")
        arguments, index = function.get("arguments"), fragment.get("index")
        piece = None if whole else self._continued(index, call_id, name, arguments)
        piece = self._latest[index] = piece or self._draft.open_call()
        piece.id = piece.id or call_id
        # A name may come whole each time, or in pieces.
        piece.name = name if name.startswith(piece.name) else (piece.name + name)[:200]
        piece.extra = fragment.get("extra_content") or piece.extra
        if arguments is not None:
            text = arguments if isinstance(arguments, str) else as_written(arguments)
            self._draft.add_arguments(piece, text)

    def _continued(self, index: Any, call_id: str, name: str, arguments: Any) -> Piece | None:
        """The call that a fragment belongs to, or None if it starts one."""
        piece = self._latest.get(index)
        if piece is None:
            # Some servers number only the first fragment of each call.
            bare = index is None and not (call_id or name) and self._draft.pieces
            return self._draft.pieces[-1] if bare else None
        if call_id and piece.id and call_id != piece.id:
            earlier = next((p for p in self._draft.pieces if p.id == call_id), None)
            # A new id with no name, in the middle of a call, is a server that renumbers deltas.
            closed = "".join(piece.arguments[-3:]).rstrip().endswith("}")
            fresh = name or (closed and str(arguments or "{").startswith("{"))
            return earlier or (None if fresh else piece)
        renamed = name and piece.name and name != piece.name
        known = piece.name in self._draft.tools and piece.name + name not in self._draft.tools
        return None if renamed and (any(piece.arguments) or known) else piece


def _joined(details: list[Json]) -> list[Json]:
    """OpenRouter streams each block of reasoning in pieces, and its signature covers the whole."""
    blocks = []
    for (kind, _), group in groupby(details, lambda piece: (piece.get("type"), piece.get("index"))):
        pieces = list(group)
        if key := {"reasoning.text": "text", "reasoning.summary": "summary"}.get(kind or ""):
            given = {name: value for piece in pieces for name, value in piece.items() if value}
            pieces = [pieces[0] | given | {key: "".join(p.get(key) or "" for p in pieces)}]
        blocks += pieces
    return blocks


def _text_of(parts: str | list[Json]) -> str:
    return parts if isinstance(parts, str) else "".join(part.get("text") or "" for part in parts)


def _failed(body: Json) -> bool:
    """MiniMax's way to say so under HTTP 200."""
    return bool((body.get("base_resp") or {}).get("status_code"))


def _usage(usage: Json) -> Usage:
    given, made = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
    reasoning = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    # Gemini counts its thinking in the total alone.
    hidden = max(0, int(usage.get("total_tokens") or 0) - given - made)
    cost = usage.get("cost")
    return Usage(
        given,
        made + hidden,
        int(cached or usage.get("prompt_cache_hit_tokens") or usage.get("cached_tokens") or 0),
        int(reasoning or hidden),
        cost if isinstance(cost, (int, float)) else None,
    )
