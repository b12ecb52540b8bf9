import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callwright import redaction
from callwright.errors import ConfigError
from callwright.remote.mcp import MCP
from callwright.remote.mcp.config import read_config

URL = "http://127.0.0.1/mcp"
SERVERS = {"天气": {"command": "npx", "args": ["-y", "weather"]}}


@pytest.fixture(autouse=True)
def forget_secrets(monkeypatch):
    monkeypatch.setattr(redaction, "_secrets", redaction._Secrets())


@pytest.mark.parametrize(
    "config",
    [SERVERS, {"mcpServers": SERVERS, "theme": "dark"}, {"servers": SERVERS, "inputs": []}],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_wrappers_and_files(config, encoding, tmp_path):
    path = tmp_path / "mcp.json"
    path.write_text(json.dumps(config, ensure_ascii=False), encoding)
    assert read_config(config) == read_config(path) == read_config(str(path))
    assert read_config(path)["天气"].command == ("npx", "-y", "weather")


def test_a_server_may_be_named_like_a_wrapper():
    assert list(read_config({"mcp": {"url": URL}, "servers": {"url": URL}})) == ["mcp", "servers"]


@pytest.mark.parametrize(
    ("entry", "transports"),
    [
        ({"command": "x", "transport": "stdio"}, ("stdio",)),
        ({"url": URL}, ("http", "sse")),
        ({"serverUrl": "http://127.0.0.1/sse/?a=1"}, ("sse", "http")),
        ({"url": URL, "transport": "streamable_http"}, ("http",)),
        ({"url": URL, "type": "streamable-http"}, ("http",)),
        ({"baseUrl": URL, "type": "streamableHttp", "command": ""}, ("http",)),
        ({"url": URL, "type": "sse"}, ("sse",)),
    ],
)
def test_spellings(entry, transports):
    assert read_config({"a": entry})["a"].transports == transports


@pytest.mark.parametrize("switch", [{"disabled": True}, {"enabled": False}, {"isActive": False}])
def test_a_disabled_server_needs_no_variables(switch):
    assert read_config({"a": {"command": "${NOT_SET}", **switch}}) == {"a": None}


def test_variables(monkeypatch):
    monkeypatch.setenv("CITY", "${北京}")
    args = ["${CITY}", "${env:CITY}", "${NOT_SET:-吉林}", "${NOT_SET:-}", "$CITY"]
    command = read_config({"a": {"command": "x", "args": args}})["a"].command
    assert command == ("x", "${北京}", "${北京}", "吉林", "", "$CITY")


@pytest.mark.parametrize(
    "entry",
    [
        {"command": "x", "env": {"AMAP_MAPS_API_KEY": "hidden-value"}},
        {"command": "x", "env": {"BAIDU_AK": "hidden-value"}},
        {"command": "x", "args": ["--token", "hidden-value"]},
        {"command": "x", "args": ["--api-key=hidden-value"]},
        {"command": "x", "args": ["--header", "Authorization: Bearer hidden-value"]},
        {"command": "x", "args": ["postgresql://me:hidden-value@127.0.0.1/db"]},
        {"url": URL + "?city=1&key=hidden-value"},
        {"url": URL, "headers": {"X-Api-Key": "hidden-value"}},
        {"url": URL, "headers": {"X-Anything": "Bearer hidden-value\n"}},
    ],
)
def test_keys_are_masked(entry):
    server = read_config({"a": entry})["a"]
    assert redaction.redact("hidden-value") == "[redacted]"
    assert "hidden-value" not in repr(server) + server.label


def test_ordinary_settings_are_not_masked():
    env = {"NODE_ENV": "production", "ROOT_PATH": "/home/me/docs", "AUTHOR": "somebody"}
    read_config({"a": {"command": "x", "args": ["--root", "/srv/files"], "env": env}})
    text = "production /home/me/docs somebody /srv/files"
    assert redaction.redact(text) == text


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"command": "npx"}, "gives each server a name"),
        ([SERVERS], "gives each server a name"),
        (json.dumps(SERVERS), "json.loads"),
        ("missing.json", "missing.json: No such file"),
        ({"a": "npx"}, "'a'.*must be an object"),
        ({"a": {}}, "either a"),
        ({"a": {"command": "x", "url": URL}}, "either a"),
        ({"a": {"type": "sse"}}, 'needs a "url"'),
        ({"a": {"url": URL, "transport": "websocket"}}, "stdio, http or sse"),
        ({"a": {"url": "127.0.0.1:80/mcp"}}, "http://"),
        ({"a": {"url": "http://127.0.0.1:port"}}, "valid port"),
        ({"a": {"command": "x", "args": "-y z"}}, '"args" must be a list'),
        ({"a": {"command": "x", "env": {"KEY": None}}}, r"env\.KEY"),
        ({"a": {"command": "x", "env": {"KEY": "${NOT_SET}"}}}, "NOT_SET"),
        ({"a": {"command": "x", "disabled": "false"}}, "true or false"),
        ({"a": {"url": URL, "headers": {"Authorization": "你的密钥"}}}, "ASCII"),
    ],
)
def test_bad_configs(config, message):
    with pytest.raises(ConfigError, match=message):
        MCP(config)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{// note\n"a": {} "b": {}}', "line 2, column 9.*missing comma"),
        (b'{// note\n"a": {"command": "C:\\server"}}', "line 2 has a single backslash"),
        (b'{"a": {"command": "x"}, "a": {"command": "y"},}', '"a" appears twice'),
        pytest.param(b"// note\n" + b" " * 2**18 + b"{}", "256 KB", id="large"),
        pytest.param(b"// note\n" + b"[" * 5000, "recursion", id="deep"),
        (b"", "Cannot read"),
        (b'{"a": {"command": "x"}, "a": {"command": "y"}}', '"a" appears twice'),
        ('{"天气": {}}'.encode("gbk"), "Save it as UTF-8"),
    ],
)
def test_bad_files(content, message, tmp_path):
    (tmp_path / "mcp.json").write_bytes(content)
    with pytest.raises(ConfigError, match=message):
        MCP(tmp_path / "mcp.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_comments_and_trailing_commas_change_nothing(encoding, tmp_path):
    rng, path = random.Random(1), tmp_path / "mcp.json"
    texts = ["https://a.example//b", "/* x */", ",]", 'a"b', "C:\\new", "天气😀", "\u2028"]
    fillers = ["", " ", "\r\n", '// "注释", C:\\x\r\n', "/* }, \n */"]
    for _ in range(15):
        args = rng.sample(texts, 3)
        listed = [w for a in args for w in (json.dumps(a, ensure_ascii=rng.random() < 0.5), ",")]
        words = ["{", '"a":', "{", '"command":"x",', '"args":', "[", *listed, "],", "},", "}", ""]
        path.write_bytes("".join(rng.choice(fillers) + w for w in words).encode(encoding))
        assert read_config(path)["a"].command == ("x", *args)


@pytest.mark.parametrize(
    "options", [{"trust": ["b"]}, {"trust": True}, {"approval": ["send"]}, {"timeout": 0}]
)
def test_bad_options(options):
    with pytest.raises(ConfigError, match=next(iter(options))):
        MCP(SERVERS, **options)


WORDS = st.sampled_from(["command", "args", "env", "url", "headers", "type", "cwd", "sse", URL])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8) | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(derandomize=True, database=None, deadline=None)
@given(st.dictionaries(WORDS, VALUES, max_size=4))
def test_any_entry_is_usable_or_refused_clearly(entry):
    with suppress(ConfigError):
        for server in read_config({"a": entry}).values():
            assert bool(server.url) != bool(server.command)
            assert all(isinstance(text, str) for text in (*server.command, *server.env.values()))
