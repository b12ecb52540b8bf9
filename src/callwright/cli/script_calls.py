"""Which calls a script made, and which of them are worth a line when it makes thousands."""

from dataclasses import dataclass, field

from callwright import events as ev
from callwright.record.keys import place_in_script

# A script's first calls are shown, and as many again of those that fail or make a file.
_MOST = 20


@dataclass
class Script:
    call_id: str
    hidden: set[str] = field(default_factory=set)
    notable: int = 0


class ScriptCalls:
    def __init__(self, *, whole: bool) -> None:
        self._whole = whole
        self._by_prefix: dict[str, Script] = {}
        self.by_call: dict[str, Script] = {}
        self._asked: set[str] = set()
        # The agents that work for a hidden call.
        self._hidden_scopes: set[str] = set()

    def maker_of(self, id_: str) -> Script | None:
        """`id_` is a call's, or that of a request about one."""
        return self._by_prefix.get("_".join([*id_.split("_", 2)[:2], ""]))

    def hides(self, event: ev.Event) -> bool:
        """Takes each event once, in order. What a person is asked about is never hidden."""
        match event:
            case ev.ScriptMade():
                self._by_prefix[event.prefix] = self.by_call[event.call_id] = Script(event.call_id)
            case ev.ApprovalNeeded() | ev.Decided():
                self._asked.add(id_ := id_of(event))
                if script := self.maker_of(id_):
                    script.hidden.discard(id_)
                return False
            case ev.Delegated() if event.parent in self._hidden_scopes or self._late_in(
                event.scope
            ):
                self._hidden_scopes.add(event.scope)
        if event.scope in self._hidden_scopes:
            return id_of(event) not in self._asked
        if not (script := self._late_in(id_ := id_of(event))):
            return False
        notable = isinstance(event, ev.CallFinished) and (event.is_error or event.files)
        if notable and script.notable < _MOST:
            script.notable += 1
            script.hidden.discard(id_)
            return False
        script.hidden.add(id_)
        return True

    def _late_in(self, call_id: str) -> Script | None:
        late = not self._whole and place_in_script(call_id) > _MOST and call_id not in self._asked
        return self.maker_of(call_id) if late else None


def id_of(event: ev.Event) -> str:
    """Of the call that it is about, if any."""
    return event.id if isinstance(event, ev.Decided) else getattr(event, "call_id", "")
