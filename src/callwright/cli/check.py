"""`callwright check`."""

from dataclasses import asdict
from typing import Annotated, Any

from cyclopts import Parameter

from callwright.cli.exits import Exit
from callwright.cli.options import AgentOptions
from callwright.cli.session import report_failure
from callwright.cli.text import brief, count, emit, harmless
from callwright.errors import CallwrightError, ConfigError
from callwright.evaluation.model_check import Finding, ModelCheck, without_advice
from callwright.messages import to_json


def check(
    *,
    model: Annotated[str | None, Parameter(alias="-m")] = None,
    base_url: str | None = None,
    api_key: str | None = None,
    json: bool = False,
) -> int:
    """Try what a model can do, with a few small requests.

    Args:
        model: Such as qwen3.7-plus, ollama:qwen3 or local.
        base_url: The model server's address. Default: CALLWRIGHT_BASE_URL.
        api_key: The model's key. Default: its provider's variable, or CALLWRIGHT_API_KEY.
        json: Print one JSON object.
    """
    options = AgentOptions(model=[model] if model else [], base_url=base_url, api_key=api_key)
    try:
        return _check(options, json=json)
    except CallwrightError as error:
        error.args, error.run_id = (without_advice(error),), None
        return report_failure(error, json=json)


def _check(options: AgentOptions, *, json: bool) -> int:
    names = options.resolved().model
    if len(names) > 1:
        raise ConfigError("Check one model at a time, with --model NAME.")
    checking = ModelCheck(lambda **settings: options.models(**settings)[0])
    findings: list[Finding] = []
    for finding in checking.findings():
        findings.append(finding)
        if not json:
            print(_row(finding), flush=True)
    usage, settings = checking.usage, checking.settings
    if json:
        report = {"model": checking.model.name, "findings": list(map(asdict, findings))}
        emit(to_json(report | {"settings": settings, "usage": asdict(usage)}))
    else:
        print(harmless(f"\n{_summary(checking)}"))
        if settings:
            given = ["base_url=..."] * bool(options.resolved().base_url)
            print(
                harmless(f"Use: Model({', '.join([_python(names[0]), *given, _named(settings)])})")
            )
    calls = next(finding for finding in findings if finding.ability == "a call")
    return Exit.DONE if calls.works and not findings[0].mend else Exit.FAILED


def _row(finding: Finding) -> str:
    notes = [brief(finding.remark, 300)] if finding.remark else []
    notes += [f"After a refusal, it went on with {brief(change)}." for change in finding.adapted]
    if finding.mend:
        notes.append(f"Set {_named(finding.mend)}.")
    head = f"{finding.ability:<16}{'works' if finding.works else 'fails':<7}"
    return (head + f"\n{' ' * len(head)}".join(notes)).rstrip()


def _summary(checking: ModelCheck) -> str:
    model, usage = checking.model, checking.usage
    spent = f"{count(usage.steps, 'request')}, {count(usage.total_tokens, 'token')}"
    return f"{model.name} on {model.provider.name}, over {model.protocol}: {spent}."


def _named(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name}={_python(value)}" for name, value in settings.items())


def _python(value: Any) -> str:
    return repr(value).replace("'", '"')
