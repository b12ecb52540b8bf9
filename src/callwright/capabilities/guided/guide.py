"""One turn of a guided run: its next calls, its answer, or the report of why it cannot go on."""

import re
from dataclasses import replace

from callwright.capabilities import Completion, Constraint, Message, Run, Send, Turn
from callwright.capabilities.guided import orders, outright, relevance, rivals
from callwright.capabilities.guided.dialogue import Dialogue
from callwright.capabilities.guided.known import Known
from callwright.capabilities.guided.marks import questions_in
from callwright.capabilities.guided.mending import GaveUp, Lacking
from callwright.capabilities.guided.menu import entry_for, menu_of
from callwright.capabilities.guided.planning import Planner
from callwright.capabilities.guided.progress import Progress
from callwright.capabilities.guided.reports import Wording, without_claims
from callwright.capabilities.guided.walk import Walk
from callwright.capabilities.prose import as_prose
from callwright.capabilities.tool_search import FIND_TOOLS
from callwright.events import Retrying
from callwright.messages import FINAL_ANSWER, ToolCall, Usage, to_json, unique_id

_UNTRUE = "Its answer claimed something that was not done."
_UNFOUNDED = "Its answer had a figure that no result gave."


class Guide:
    def __init__(self, run: Run, turn: Turn, send: Send, progress: Progress) -> None:
        self._run, self._turn, self._send, self._progress = run, turn, send, progress
        self._menu = menu = menu_of(run)
        self._wording, self._known = Wording(run.prompt), Known(run, progress)
        if any(p.shape == "date" for entry in menu.values() for p in entry.parameters):
            self._known.today()  # Records it, for the dialogue to count days from.
        self._dialogue = Dialogue(run, turn, send, progress, menu)
        self._walk = Walk(self._wording, progress, menu, self._known, self._dialogue)

    async def next_message(self) -> Completion:
        progress = self._progress
        if not progress.report:
            try:
                if calls := await self._calls():
                    return self._reply(Message("assistant", calls=tuple(calls)))
                return await self._answer()
            except GaveUp as cause:
                progress.report = await self._report(str(cause))
                progress.gave_up_at = self._run.view.turns
        return self._reply(Message("assistant", progress.report if self._run.view.stopping else ""))

    async def _report(self, cause: str) -> str:
        known, owed = self._known, [entry.name for entry in self._walk.mender.owed()]
        effects = known.effects()
        report = self._wording.unfinished(cause, owed, effects)
        # A question may have been answered in part.
        wanted = {e.name for alias, e in self._menu.items() if alias in self._progress.wanted}
        is_answered = any(result.name in wanted for result in known.worked())
        if owed or effects or not (self._progress.retrying and is_answered):
            return report
        reply = await self._worded("", has_acted=False, aloud=False)
        return f"{without_claims(reply.message.text, known.kinds_done(), '')}\n{report}".strip()

    def _reply(self, message: Message) -> Completion:
        latest = self._dialogue.latest or Completion(message, Usage())
        return replace(latest, message=message, truncated=False, repairs=[])

    async def _calls(self) -> list[ToolCall]:
        progress, walk = self._progress, self._walk
        searched = FIND_TOOLS in map(self._name_of, progress.awaited)
        await walk.mender.take_results()
        if self._turn.tool_choice in ("none", FINAL_ANSWER):
            if walk.mender.owed():
                raise GaveUp(self._wording.say("stopped"))
            return []
        if self._menu and (searched or not progress.exchanges):
            planner = Planner(self._run, self._turn, progress, self._menu, self._dialogue)
            await planner.plan("There are new tools. Write the list again." * searched)
            if calls := await self._outright():
                return calls
        try:
            return await walk.next_calls()
        except Lacking:
            request = self._run.prompt
            is_chosen = rivals.asked_between(self._run.view.messages, self._menu)
            if (
                is_chosen
                or self._known.worked()
                or any(
                    orders.is_on_behalf(request) or orders.is_about(request, entry)
                    for entry in walk.mender.owed()
                )
            ):
                raise
        progress.todo.clear()  # It made up a task out of small talk, or bent a tool to a question.
        return []

    async def _outright(self) -> list[ToolCall]:
        """Code knows better than the model what day "tomorrow" is."""
        run, progress = self._run, self._progress
        tools = outright.tools_for(run, progress, self._menu)
        if not tools or self._dialogue.days or self._turn.tool_choice != "auto":
            return []
        reply = await self._dialogue.ask_for_calls([entry.name for entry in tools.values()])
        # Bare JSON is a try at a call.
        declines = not (reply.message.calls or "{" in reply.message.text)
        if declines and all(relevance.is_unnamed(run, e) for e in tools.values()):
            progress.wanted, progress.todo = [], []
            return []
        evidence = self._known.evidence("", strict=bool(self._walk.mender.owed()))
        return self._walk.take_written(outright.read(reply, tools, progress, evidence))

    def _name_of(self, call_id: str) -> str:
        call = self._known.calls.get(call_id)
        return call.name if call else ""

    async def _answer(self) -> Completion:
        run, progress, say = self._run, self._progress, self._wording.say
        if not progress.skipped and (left := self._known.left_out()):
            raise GaveUp(say("left out", ", ".join(left)))
        if FINAL_ANSWER in run.view.offered and self._turn.tool_choice != "none":
            return await self._typed_answer()
        made = set(map(self._name_of, progress.made))
        skipped = ", ".join(name for name in dict.fromkeys(progress.skipped) if name not in made)
        effects = self._known.effects()
        if skipped:
            note = say("skipped", skipped, f" ({progress.tested})" * bool(progress.tested))
        else:
            note = say("met", progress.tested) * bool(progress.tested)
        remarks = [say("respelt", *pair) for pair in progress.respelt if pair[0] in run.prompt]
        remarks += [say("doubted", ", ".join(progress.doubted))] * bool(progress.doubted)
        guess = progress.guess * progress.unanswered
        aloud = not (note or remarks or guess)
        reply = await self._worded(skipped, has_acted=bool(effects), aloud=aloud)
        if not effects and self._known.lacks_a_figure_of(reply.message.text):
            # It may have worked that out, so it is only made to look again.
            await run.record(Retrying(self._turn.key, self._turn.model.name, _UNFOUNDED))
            self._dialogue.forget_last()
            await self._walk.mender.seeker.is_answered()
            reply = await self._worded(skipped, has_acted=False, aloud=aloud)
        if guess and guess in reply.message.text and guess not in self._known.all_text():
            raise GaveUp(say("unanswered"))
        results = "\n".join(self._known.results[id_].text for id_ in progress.made) or None
        said = reply.message.text.strip()
        text = without_claims(said, self._known.kinds_done(), results).strip()
        if text != said and not note:
            await run.record(Retrying(self._turn.key, self._turn.model.name, _UNTRUE))
            is_asked = any(e.acts and orders.is_hinted(run.prompt, e) for e in self._menu.values())
            if not effects and (is_asked or not (text and progress.made)):
                raise GaveUp(say("unplanned"))
        if text != said and effects:
            text += "\n" + say("done", ", ".join(effects))
        text = "\n".join(filter(None, [text.strip(), note, *remarks]))
        return replace(reply, message=replace(reply.message, text=text))

    async def _worded(self, skipped: str, *, has_acted: bool, aloud: bool) -> Completion:
        if not self._progress.made:
            self._dialogue.latest = await self._send(
                self._turn.but(with_tools=False, rewrite=as_prose)
            )
            return self._dialogue.latest
        is_question = not has_acted or re.search(r"[?？]|(?i:tell me)|告诉我", self._run.prompt)
        what = "answer the request" if is_question else "tell the user what you did"
        if skipped and len(asked := questions_in(self._run.prompt)) == 1:
            what = f'answer "{asked[0]}"'
        question = f"Now {what}{self._wording.language}, in a sentence or two."
        if self._progress.unanswered:
            question += " If the results do not say, say that."
        if skipped:
            question = f"The condition is false, so {skipped} was not called. {question}"
        return await self._dialogue.ask(question, Constraint(), aloud=aloud)

    async def _typed_answer(self) -> Completion:
        progress, schema = self._progress, entry_for(self._run, FINAL_ANSWER).schema
        question = f"Now answer the request with JSON that fits this schema: {to_json(schema)}"
        arguments = await self._dialogue.ask_for(question, schema) or {}
        progress.made.append(id_ := unique_id("", set()))
        return self._reply(Message("assistant", calls=(ToolCall(id_, FINAL_ANSWER, arguments),)))
