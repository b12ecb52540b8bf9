"""Tries each ability of a model. Where one is lacking, tries the settings that might mend it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from callwright import events as ev
from callwright.errors import AuthError, BillingError, ModelError, ServiceError
from callwright.evaluation import abilities
from callwright.evaluation.abilities import Lacks, Subject
from callwright.messages import Usage
from callwright.models.model import Model
from callwright.models.providers import PROVIDERS
from callwright.models.rules import Json

Ability = Callable[[Subject], str]
_ONE_OF_EACH_SPELLING = ("vllm", "zhipu", "dashscope", "ollama")


@dataclass
class Finding:
    ability: str
    # With the settings that were given, and those that earlier findings call for.
    works: bool
    remark: str = ""
    # Settings of Model. Unless the remark says otherwise, it worked with them.
    mend: Json = field(default_factory=dict)
    # What was changed after a refusal, as it would be in any run.
    adapted: list[str] = field(default_factory=list)


class ModelCheck:
    def __init__(self, make: Callable[..., Model]) -> None:
        """`make` takes settings of Model, to add to the user's."""
        self._make = make
        self._subject = self._with({})
        self._adapted: list[str] = []
        self._replied = False
        # The mends that suit every use of the model, and that later trials have too.
        self.settings: Json = {}
        self.usage = Usage()

    @property
    def model(self) -> Model:
        return self._subject.model

    def findings(self) -> Iterator[Finding]:
        """Raises where nothing can be learnt, as from a refused key or an address that is down."""
        yield self._try("streaming", abilities.streaming, self._ways_to_connect)
        yield (calls := self._try("a call", abilities.call, self._ways_to_call))
        if calls.works or calls.mend:
            parallel = [{"options": {"parallel_tool_calls": True}}]
            yield self._try("parallel calls", abilities.parallel_calls, lambda: parallel)
            yield self._try("a forced call", abilities.forced_call, self._ways_to_force, keep=False)
        on, off = partial(self._spellings, on=True), partial(self._spellings, on=False)
        yield self._try("thinking on", abilities.thinking_on, on, keep=False)
        yield self._try("thinking off", abilities.thinking_off, off, keep=False)
        yield self._try_picture()
        yield self._try("a typed answer", abilities.typed_answer, self._ways_to_call)

    def _with(self, settings: Json) -> Subject:
        return Subject(self._make(**settings), self._watch)

    def _watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.ModelReplied):
            self.usage, self._replied = self.usage + event.usage, True
        elif isinstance(event, ev.Retrying) and "Trying again with " in event.error:
            self._adapted.append(event.error.rpartition("Trying again with ")[2].rstrip("."))

    def _try(
        self, name: str, ability: Ability, mends: Callable[[], list[Json]], *, keep: bool = True
    ) -> Finding:
        self._adapted = []
        remark, error = self._attempt(ability, self._subject)
        adapted, self._adapted = self._adapted, []
        found = self._mend(ability, mends()) if error else None
        # A mend proves nothing if the trouble has passed meanwhile, or the failure was chance.
        if found or (isinstance(error, ServiceError) and self._replied):
            remark, error = self._attempt(ability, self._subject)
        if error is None:
            return Finding(name, True, remark, adapted=adapted)
        if isinstance(error, ModelError) and not found and self._is_down(error):
            raise error
        if found and keep:
            self.settings, self._subject = _merged(self.settings, found[0]), found[1]
        return Finding(name, False, without_advice(error), found[0] if found else {}, adapted)

    def _mend(self, ability: Ability, mends: list[Json]) -> tuple[Json, Subject] | None:
        for mend in mends:
            subject = self._with(_merged(self.settings, mend))
            if self._attempt(ability, subject)[1] is None:
                return mend, subject
        return None

    def _is_down(self, error: ModelError) -> bool:
        """If even plain talk fails, the trouble is the service's and not one ability's."""
        if not (self._replied and isinstance(error, ServiceError)):
            return not self._replied
        return isinstance(self._attempt(abilities.streaming, self._subject)[1], ServiceError)

    def _attempt(self, ability: Ability, subject: Subject) -> tuple[str, Exception | None]:
        try:
            return ability(subject), None
        except (Lacks, ModelError) as error:
            # These say nothing of what the model can do.
            if isinstance(error, AuthError | BillingError) or getattr(error, "status", 0) == 429:
                raise
            return "", error

    def _try_picture(self) -> Finding:
        sees = self.model.dialect.vision
        finding = self._try("a picture", abilities.picture, lambda: [{"vision": True}] * (not sees))
        if not (finding.works or finding.mend):
            if sees:
                finding.mend = {"vision": False}
                self.settings = _merged(self.settings, finding.mend)
            else:
                finding.remark = "It reads only text, and is given a note in a picture's place."
        return finding

    def _ways_to_connect(self) -> list[Json]:
        if self._replied:  # Another setting would not make the pieces any smaller.
            return []
        ways: list[Json] = [{"stream": False}]
        if not self.model.hosted:
            others = (each for each in ("chat", "anthropic") if each != self.model.protocol)
            ways[:0] = [{"protocol": protocol} for protocol in others]
        return ways

    def _ways_to_call(self) -> list[Json]:
        model = self.model
        ways: list[Json] = [{"stream": False}] * model.stream
        if model.protocol == "chat" and not model.dialect.tool_format:
            ways.append({"tool_format": model.family.text_format})
        return [*ways, {"small": not model.small}]

    def _ways_to_force(self) -> list[Json]:
        return [{"thinking": False}] * (self.model.thinking is not False)

    def _spellings(self, *, on: bool) -> list[Json]:
        """Behind a gateway, the model may want another provider's."""
        model = self.model
        fixed = model.dialect.thinks in ("always", "one way")
        if model.hosted or model.embedded or fixed or model.protocol != "chat":
            return []
        switches = (PROVIDERS[name].thinking for name in _ONE_OF_EACH_SPELLING)
        others = (switch for switch in switches if switch.off != model.provider.thinking.off)
        return [{"options": switch.on if on else switch.off} for switch in others]


def without_advice(error: Exception) -> str:
    """A check leaves no run to resume."""
    return str(error).partition("; resume the run")[0]


def _merged(settings: Json, mend: Json) -> Json:
    options: dict[str, Any] = settings.get("options", {}) | mend.get("options", {})
    return settings | mend | ({"options": options} if options else {})
