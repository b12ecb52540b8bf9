import subprocess
import sys

import pytest
from standins import SmtpServer
from support.toolkit import no_real_services, set_environment  # noqa: F401

from callwright import toolkit
from callwright.errors import ConfigError
from callwright.tools.tool import Tool


def tools_of(loaded):
    members = [loaded] if isinstance(loaded, Tool) else [getattr(loaded, n) for n in dir(loaded)]
    return [member for member in members if isinstance(member, Tool)]


def test_every_name_loads_tools_that_explain_themselves(monkeypatch, tmp_path):
    with SmtpServer() as server:
        set_environment(monkeypatch, server.env)
        loaded = [tools_of(toolkit.load(name, tmp_path)) for name in toolkit.NAMES]
    assert all(loaded)
    tools = [tool for group in loaded for tool in group]
    assert len({tool.name for tool in tools}) == len(tools)
    for tool in tools:
        properties = tool.parameters["properties"]
        assert tool.description and "context" not in properties
        assert all(schema.get("description") for schema in properties.values()), tool.name


def test_the_workspace_is_passed_on(monkeypatch, tmp_path):
    (tmp_path / "a.txt").write_text("x")
    with SmtpServer() as server:
        set_environment(monkeypatch, server.env)
        toolkit.load("email", tmp_path).send_email("a@example.com", "s", "b", ["a.txt"])
    assert [part.get_filename() for part in server.messages[0].iter_attachments()] == ["a.txt"]


def test_unknown_names():
    with pytest.raises(ConfigError, match=r"'wether'.*calculator, weather, email"):
        toolkit.load("wether")
    assert not hasattr(toolkit, "Wether")


def test_exports_are_lazy_and_calculator_is_the_tool():
    program = """
import sys, callwright.toolkit.calculator
from callwright.toolkit import calculator
assert calculator("1+2") == "3"
assert not {"callwright.toolkit.web", "smtplib"} & set(sys.modules)
from callwright.toolkit import *
assert not {"lxml", "ddgs", "w3lib", "reportlab", "numpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
