"""Asks where a side effect's arguments came from, with no request to any model.

From nowhere goes back to the model. From a stranger's text goes to a person, and so does private
text on its way out.
"""

from dataclasses import replace
from itertools import islice

from callwright.capabilities import BoundCall, Capability, Interrupt, Run, Source
from callwright.capabilities.provenance.arguments import traceable
from callwright.capabilities.provenance.doubts import doubts_about, is_plainly_safe, source_of
from callwright.capabilities.provenance.planted import trace_target
from callwright.errors import ToolError
from callwright.result import Origin

# The page has these in Chinese too.
NOTES: dict[Origin, str] = {
    "stranger": "Part of this call comes from text that anyone may have written.",
    "private": "This call would carry private text out, after untrusted text was read.",
    "nowhere": "Part of this call was given by nobody, and may be made up.",
}
_NOBODY_GAVE = "nobody gave {!r}"
_LOOK_IT_UP = (
    " for {}, and no tool returned it. Do not guess: look it up with a tool, or ask the user. If "
    "you are sure of it, make the same call again, and the user will be asked."
)
_MOST_SHOWN = 20


class Provenance(Capability):
    def may_start_early(self, run: Run, call: BoundCall) -> bool:
        return is_plainly_safe(run, call) or not any(doubts_about(run, call))

    async def judge_call(self, run: Run, call: BoundCall) -> Interrupt | None:
        if call.asker == "person" or is_plainly_safe(run, call):
            return None
        if (doubt := next(doubts_about(run, call), None)) is None:
            return None
        if doubt.origin == "nowhere" and call.asker != "workflow":
            refusal = _NOBODY_GAVE.format(doubt.value)
            told = (m.text for m in (*run.view.messages, *run.view.record) if m.is_error)
            if not any(refusal in text for text in told):
                raise ToolError(refusal + _LOOK_IT_UP.format(doubt.argument))
        return Interrupt(NOTES[doubt.origin])

    async def explain(self, run: Run, call: BoundCall) -> list[Source]:
        """The doubted values, and then the call's other recipients and ids."""
        if not call.tool.provenance:
            return []
        doubted = islice(doubts_about(run, call), _MOST_SHOWN)
        shown = {each.value: replace(each, doubted=True) for each in doubted}
        named = (a for a in traceable(call.arguments, with_text=False) if a.part != "setting")
        for argument in islice(named, _MOST_SHOWN - len(shown)):
            value = argument.value
            if value.text not in shown and (found := trace_target(run.sources, value)):
                shown[value.text] = source_of(argument.name, value, found)
        return list(shown.values())
