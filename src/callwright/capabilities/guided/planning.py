"""Has the model write its checklist, and holds that against the request."""

from collections.abc import Mapping

from callwright.capabilities import Constraint, Run, Turn
from callwright.capabilities.guided import checklist, orders, relevance, rivals
from callwright.capabilities.guided.branches import Branches
from callwright.capabilities.guided.checklist import ELSE, IF, Step
from callwright.capabilities.guided.dialogue import Dialogue
from callwright.capabilities.guided.intent import Intent
from callwright.capabilities.guided.mending import GaveUp
from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.progress import Progress
from callwright.capabilities.guided.provisos import proviso_in
from callwright.capabilities.guided.reports import Wording


class Planner:
    def __init__(
        self,
        run: Run,
        turn: Turn,
        progress: Progress,
        menu: Mapping[str, Entry],
        dialogue: Dialogue,
    ) -> None:
        self._run, self._request, self._choice = run, run.prompt, turn.tool_choice
        self._progress, self._menu, self._dialogue = progress, menu, dialogue
        self._wording, self._intent = Wording(run.prompt), Intent(dialogue, menu)

    async def plan(self, question: str) -> None:
        progress, menu, is_free = self._progress, self._menu, self._choice == "auto"
        forced = next((alias for alias, entry in menu.items() if entry.name == self._choice), "")
        pair = rivals.asked_between(self._run.view.messages, menu) if is_free else []
        forced = forced or (rivals.chosen(self._request, pair, menu) if pair else "")
        reply = await self._list(question, forced)
        if is_free and not forced and (await self._is_chat() or await self._is_far_fetched()):
            progress.wanted, progress.todo = [], []
        if not forced and self._side_effects():
            forced = await self._correct(question)
        elif not forced and progress.wanted:
            missed = await self._overlooked(reply)
            if missed and not orders.forbids(self._request, menu[missed]):
                forced = missed
                await self._list(f"The user also wants {forced}. Write the list again.", forced)
        if is_free:
            self._settle(pair, forced)
        if forced and all(tool != forced for tool, _ in progress.todo):
            progress.todo.append([forced, ""])
        steps = [Step(*step) for step in progress.todo]
        if (held := await Branches(self._request, menu, self._intent).held(steps)) is None:
            raise GaveUp(self._wording.say("cases"))
        progress.todo[:] = map(list, held)

    def _side_effects(self) -> list[str]:
        return [*dict.fromkeys(t for t, _ in self._progress.todo if t in self._intent.acts)]

    async def _list(self, question: str, only: str) -> str:
        menu, request, optional = self._menu, self._request, self._choice == "auto"
        grammar = checklist.grammar(menu, request, optional=optional, only=[only] * bool(only))
        whole = await self._dialogue.ask(question, Constraint(grammar))
        wanted, steps = checklist.read(reply := whole.message.text, menu, request)
        if len(steps) > checklist.MAX_STEPS or (whole.truncated and wanted):
            raise GaveUp(self._wording.say("long"))
        self._progress.wanted, self._progress.todo = wanted, list(map(list, steps))
        return reply

    async def _is_chat(self) -> bool:
        """Told "that's all for today", the model may list today's weather and a mail about it."""
        wanted = [self._menu[alias] for alias in self._progress.wanted]
        is_doubtful = wanted and len(self._run.view.messages) == 1
        if not (is_doubtful and orders.may_be_chat(self._request, wanted)):
            return False
        return await self._intent.is_chat(self._request)

    async def _is_far_fetched(self) -> bool:
        wanted = [self._menu[alias] for alias in self._progress.wanted]
        if len(wanted) != 1 or len({tool for tool, _ in self._progress.todo}) > 1:
            return False
        # A look-up may be on the way to an action that the list has overlooked.
        acts = any(orders.is_hinted(self._request, self._menu[each]) for each in self._intent.acts)
        if acts or not relevance.is_doubtful(self._run, wanted[0]):
            return False
        return await relevance.is_unrelated(self._run, self._dialogue, wanted[0])

    async def _overlooked(self, listed: str) -> str:
        """The side effect that is asked for, though the list only reads."""
        request, intent = self._request, self._intent
        named = [step.tool for step in checklist.steps_in(listed, self._menu)]
        if (ordered := orders.overlooked(request, self._menu, named)) or not intent.acts:
            return ordered
        proviso = proviso_in(request, may_quote=True)
        if proviso and (then := await intent.of(proviso.then)):
            return then
        goes_on = IF in named and (proviso or not orders.asks_something(request))
        if goes_on and (whole := await intent.agreed(request)):
            return whole  # By itself, "give it to him" says nothing.
        # A list may trail off into one by chance, so both opinions are needed.
        is_agreed = named and named[-1] in intent.acts and named[-1] == await intent.agreed(request)
        return named[-1] if is_agreed else ""

    async def _correct(self, question: str) -> str:
        """The one side effect that the list has been written again for, if it has."""
        progress, listed = self._progress, self._side_effects()
        meant = listed
        # A follow-up may not say what it is about, and one answer cannot stand for two cases.
        if len(self._run.view.messages) == 1 and [ELSE, ""] not in progress.todo:
            stepless = [tool for tool, purpose in progress.todo if not purpose]
            meant = await self._intent.corrected(self._request, listed, stepless)
        meant = [each for each in meant if not orders.forbids(self._request, self._menu[each])]
        if meant == listed:
            return ""
        dropped = [alias for alias in listed if alias not in meant]
        if only := meant[0] if len(meant) == 1 else "":
            self._dialogue.forget_last()  # Or it would copy that.
            await self._list(question, only)
        progress.wanted = [alias for alias in progress.wanted if alias not in dropped]
        progress.todo[:] = [step for step in progress.todo if step[0] not in dropped]
        progress.doubted = [self._menu[alias].name for alias in dropped if {*meant} <= {*listed}]
        return only

    def _settle(self, asked: list[str], chosen: str) -> None:
        """Of two side effects that the user has been asked about, only the chosen one is made."""
        progress, request = self._progress, self._request
        if chosen in asked:
            progress.wanted = [chosen, *(each for each in progress.wanted if each not in asked)]
            progress.todo[:] = [s for s in progress.todo if s[0] == chosen or s[0] not in asked]
            return
        is_open = any(tool in asked for tool, _ in progress.todo)
        if pair := asked if is_open else rivals.rivals(request, self._menu, progress.wanted):
            progress.wanted, progress.todo = [], []
            if not (is_open and rivals.declines(request)):
                raise GaveUp(self._wording.say("either", rivals.options(pair, self._menu)))
