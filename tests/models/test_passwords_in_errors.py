"""Passwords that Callwright was never given, which an error quotes."""

import logging

import pytest

from callwright import Agent, ToolError, tool
from callwright.compat.openai import Tools
from callwright.errors import OutcomeUnknown
from callwright.testing import Call, ScriptedModel

URL = "postgresql://app:Zq7vX@db/x"


def raising(error):
    def connect():
        raise error

    return connect


def told(error):
    agent = Agent(ScriptedModel([Call("connect"), lambda r: r.results[0]]), tools=[raising(error)])
    return agent.run("Go").text


@pytest.mark.parametrize(
    ("form", "password"),
    [
        ("postgresql://app:{}@db/x", "Zq7vX"),
        ("postgresql+psycopg://app:{}@db:5432/x", "Zq@7/v#X?"),
        ("mysql://app:{}@db/x", "123/Zq7"),
        ("redis://:{}@cache:6379/0", "739184"),
        ("smtps://me@example.com:{}@[::1]", "密码Zq7"),
        ('{{"url":"amqp://app:{}@mq","to":"a@b.c"}}', "Zq7vX"),
        ("https://{}@git.example.com/a.git", "Zq7vX0123456789abcdefgh"),
        ("jdbc:mysql://db/x?user=app&password={}&ssl=true", "Zq7vX"),
        ("https://api.example.com/v1?q=a&api_key={}&n=1", "Zq7vX0123"),
        ("Server=db;Uid=app;Pwd={};Database=x", "Zq7 v&X"),
        ("Driver=x;PWD={};Database=x", "{Zq7;vX}"),
        ("AccountName=a;AccountKey={};EndpointSuffix=x", "Zq7v/X=="),
        ("host=db password={} dbname=x", "Zq7vX"),
        ("host=db password={} dbname=x", "'Zq7 vX'"),
        ("{{'host': 'db', 'password': {}}}", "'Zq7vX'"),
        ("app:{}@tcp(db:3306)/x", "Zq7vX"),
        ("jdbc:oracle:thin:app/{}@db:1521:x", "Zq7vX"),
    ],
)
def test_the_model_and_the_log_get_the_error_without_its_password(form, password, caplog):
    caplog.set_level(logging.INFO, "callwright")
    text = told(OSError(f"cannot reach {form.format(password)} today"))
    assert text == f"OSError: cannot reach {form.format('[redacted]')} today"
    assert "cannot reach" in caplog.text and form.format(password) not in caplog.text


@pytest.mark.parametrize("kind", [ToolError, OutcomeUnknown])
def test_a_tools_own_message_is_masked_too(kind):
    assert "postgresql://app:[redacted]@db/x" in told(kind(f"Lost {URL}"))
    call = {"id": "c", "function": {"name": "connect", "arguments": "{}"}}
    assert "Zq7vX" not in Tools([raising(kind(URL))]).run([call])[0]["content"]


@pytest.mark.parametrize(
    "text",
    [
        "404 for http://shop:8080/users/ann@example.com?key=name&page_token=abcdefgh12",
        '{"url":"redis://cache:6379","to":"a@b.c"}',
        "ssh://git@example.com/a.git wants a password: ask ann@example.com",
        "Write it as postgresql://user:<password>@host or mysql://app:***@db",
    ],
)
def test_an_error_with_no_password_is_left_alone(text):
    assert told(ToolError(text)) == text


def test_a_url_given_on_purpose_still_reaches_its_tool():
    got = []
    tools = [raising(OSError(URL)), tool(lambda: URL, name="read")]
    tools.append(tool(lambda url: got.append(url), name="use"))
    script = [Call("connect"), Call("read"), lambda r: Call("use", {"url": r.results[-1]})]
    model = ScriptedModel([*script, lambda r: r.messages[0]["content"]])
    assert Agent(model, tools=tools).run(f"Use {URL}").text == f"Use {URL}"
    assert got == [URL]
