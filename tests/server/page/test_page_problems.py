"""The codes that the server gives for errors, and that the page has words for each."""

import ast
import re
from pathlib import Path

import httpx2
import pytest

import callwright
from callwright import Agent, Model, errors
from callwright import events as ev
from callwright.models import families
from callwright.record.closing import failure_of
from callwright.server.page import problems
from callwright.testing import Failure, Raw, Reply, ScriptedServer
from callwright.tools import edits

SOURCE = Path(callwright.__file__).parent
SAID = "Not today. Check back"


def worded(file, table):
    text = (SOURCE / "server/page/static" / file).read_text(encoding="utf-8")
    return set(
        re.findall(r"^  (\w+):", text.split(f"const {table} = {{")[1].split("\n};")[0], re.M)
    )


def codes_set_in(path):
    """The first argument of each `.coded()`, and each "code" of a dict."""
    text = path.read_text(encoding="utf-8")
    for node in ast.walk(ast.parse(text if "code" in text else "")):
        given = []
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "coded":
            given = node.args[:1]
        elif isinstance(node, ast.Dict) and path.name == "problems.py":
            pairs = zip(node.keys, node.values, strict=True)
            given = [value for key, value in pairs if getattr(key, "value", None) == "code"]
        for part in (part for each in given for part in ast.walk(each)):
            if isinstance(part, ast.Constant):
                yield part.value


def test_every_code_that_the_server_can_send_has_words():
    codes = {code for path in SOURCE.rglob("*.py") for code in codes_set_in(path)}
    assert {"file_empty", "closing", "turn_open", "model_no_media"} <= codes
    for table in (problems._BY_CLASS, problems._BY_STATUS, problems._RETRIES):
        codes |= set(table.values())
    assert (codes | problems._CAUSE_LEFT_OUT) - worded("problems.js", "WORDS") == set()
    assert set(edits._WORDS) == worded("editor.js", "REFUSALS")


def test_every_documented_reason_for_a_stop_has_words():
    manual = (Path(__file__).parents[3] / "docs/agents.md").read_text(encoding="utf-8")
    listed = manual.split("The other reasons for a stop are")[1].split("\n\n")[0]
    reasons = {*re.findall(r"`(\w+)`", listed), "expired", "hook", "steps", "tokens", "cost"}
    assert reasons - worded("format.js", "REASONS") == set()


def test_a_record_names_the_kind_of_every_error_that_has_one():
    kinds = {kind for kind in vars(errors).values() if isinstance(kind, type)}
    general = {"CallwrightError", "RunError", "ToolError", "OutcomeUnknown"}
    named = {kind.__name__ for kind in kinds if issubclass(kind, Exception)}
    assert named - general <= set(problems._BY_CLASS)


@pytest.mark.parametrize(
    ("name", "answer", "code"),
    [
        ("m", Failure(400, SAID), "model_refused"),
        ("m", Failure(401, SAID), "model_key"),
        ("m", Failure(402, SAID), "model_credit"),
        ("m", Failure(404, SAID), "model_address"),
        ("m", Failure(407, SAID), "model_address"),
        ("m", Failure(413, SAID), "model_too_long"),
        ("m", Failure(429, SAID), "model_busy"),
        ("m", Failure(503, SAID), "model_down"),
        ("org/m:8b", Failure(400, f"{SAID} 敏感内容"), "model_moderation"),
        (next(iter(families.SUCCESSORS)), Failure(410, SAID), "model_address"),
    ],
)
def test_the_services_words_are_kept_and_our_advice_is_not(name, answer, code):
    body = {"error": {"message": answer.message}}
    with ScriptedServer(lambda request: Raw(body=body, status=answer.status)) as server:
        agent = Agent(Model(name, base_url=server.url, retries=0))
        with pytest.raises(errors.ModelError) as failed:
            agent.run("Go")
    assert problems.of_failure(failure_of(failed.value)) == {"code": code, "said": answer.message}


def test_a_redirect_is_not_quoted_as_the_services_words():
    with ScriptedServer([Raw(body="", status=302, headers={"Location": "/else"})]) as server:
        agent = Agent(Model("m", base_url=server.url))
        with pytest.raises(errors.RequestError) as failed:
            agent.run("Go")
    found = problems.of_failure(failure_of(failed.value))
    assert found == {"code": "model_address", "cause": "export"}


@pytest.mark.parametrize(
    "answer",
    [
        Reply("A reply of some length", cut=2, reset=True),
        Raw(body=b"not gzip", headers={"Content-Encoding": "gzip"}),
        Raw(body={"choices": 5}),
    ],
)
def test_a_broken_reply_is_told_without_a_librarys_classes(answer):
    with ScriptedServer([answer]) as server, pytest.raises(errors.ServiceError) as failed:
        Agent(Model("m", base_url=server.url, retries=0)).run("Go")
    assert not re.search(r"[a-z]Error|<", str(failed.value))


def test_each_kind_of_retry_says_what_comes_next():
    script = [
        Failure(429, SAID, headers={"Retry-After": "0"}),
        Failure(503, SAID, headers={"Retry-After": "0"}),
        Failure(400, "stream_options is unknown"),
        Failure(401, SAID),
        Failure(413, SAID),
    ]
    found = []
    with ScriptedServer(script) as server, pytest.raises(errors.ContextTooLong):
        for event in Agent([Model(name, base_url=server.url) for name in "ab"]).stream("Go"):
            if isinstance(event, ev.Retrying):
                found.append(problems.of_retry(event))
    codes = ["retry_busy", "retry_down", "retry_adapted", "retry_next_model", "retry_shorter"]
    assert [each["code"] for each in found] == codes
    assert all(each["said"].startswith(f.message) for each, f in zip(found, script, strict=True))
    assert not any(re.search("Trying|api_key=|Shorten", each["said"]) for each in found)


def test_a_cause_that_the_page_leaves_out_is_logged_without_its_secrets(caplog):
    problem = problems.describe(OSError("No route to postgresql://ann:hunter2@db/runs"))
    assert problem == {"code": "unexpected", "cause": "log"}
    assert "No route to" in caplog.text and "hunter2" not in caplog.text


@pytest.mark.parametrize(
    ("language", "words"), [("zh-CN,zh", "请联系管理员"), ("de", "Ask whoever")]
)
def test_a_person_who_opens_the_page_at_a_refused_address_gets_words(serve, language, words):
    headers = {"Host": "agents.test", "Accept": "text/html,*/*", "Accept-Language": language}
    refused = httpx2.get(serve([]).url, headers=headers, trust_env=False)
    assert refused.status_code == 403 and words in refused.text and "hosts=" not in refused.text
