"""What arrives at the API for each kind of argument."""

import email
import email.policy
import json
import random
from urllib.parse import parse_qsl, unquote

import pytest
from support.openapi import TEXT, api_at, body, call, document, one, parameter

from callwright import Agent, OpenAPI
from callwright.errors import ToolError
from callwright.remote.openapi import paths, styles
from callwright.testing import Call, ScriptedModel

LIST, OBJECT = ["a", "b,c"], {"R": 1, "G": True}
FILE = {"type": "string", "format": "binary"}


@pytest.mark.parametrize(
    ("place", "style", "explode", "value", "sent"),
    [
        ("path", "simple", False, LIST, "a,b%2Cc"),
        ("path", "simple", False, OBJECT, "R,1,G,true"),
        ("path", "simple", True, OBJECT, "R=1,G=true"),
        ("path", "label", False, LIST, ".a,b%2Cc"),
        ("path", "label", True, OBJECT, ".R=1.G=true"),
        ("path", "matrix", False, LIST, ";v=a,b%2Cc"),
        ("path", "matrix", True, LIST, ";v=a;v=b%2Cc"),
        ("path", "matrix", True, OBJECT, ";R=1;G=true"),
        ("query", "form", True, "a&b=c #+中", "v=a%26b%3Dc%20%23%2B%E4%B8%AD"),
        ("query", "form", True, False, "v=false"),
        ("query", "form", True, 0, "v=0"),
        ("query", "form", True, LIST, "v=a&v=b%2Cc"),
        ("query", "form", False, LIST, "v=a,b%2Cc"),
        ("query", "form", True, OBJECT, "R=1&G=true"),
        ("query", "form", False, OBJECT, "v=R,1,G,true"),
        ("query", "spaceDelimited", False, LIST, "v=a%20b%2Cc"),
        ("query", "pipeDelimited", False, LIST, "v=a%7Cb%2Cc"),
        ("query", "deepObject", True, {"a": {"b": [1]}}, "v%5Ba%5D%5Bb%5D%5B0%5D=1"),
        ("header", "simple", True, OBJECT, "R=1,G=true"),
        ("cookie", "form", True, "a; admin=1", "v=a%3B%20admin%3D1"),
    ],
)
def test_each_style(server, place, style, explode, value, sent):
    described = parameter("v", place, {}, style=style, explode=explode)
    call(api_at(server, one("get", "/x/{v}" if place == "path" else "/x", described)), {"v": value})
    if place in ("path", "query"):
        assert server.last.target == ("/x/" if place == "path" else "/x?") + sent
    else:
        assert server.last.headers["v" if place == "header" else "Cookie"] == sent


def test_parameters_that_share_a_name_stay_apart(server):
    as_json = {"name": "body", "in": "query", "content": {"application/json": {}}}
    given = parameter("id", "query"), parameter("id", "path"), as_json
    api = api_at(
        server, one("put", "/x/{id}", *given, requestBody=body({})), base_url=f"{server.url}/v1/"
    )
    call(api, {"id": "1", "id_query": "2", "body_query": [3], "body": {"名": None}})
    assert server.last.target == "/v1/x/1?id=2&body=%5B3%5D"
    assert json.loads(server.last.body) == {"名": None}
    assert call(api, {"id": "1", "other": 2}).outcome == "invalid"


@pytest.mark.parametrize(
    "value",
    [
        "",
        " ",
        ".",
        "..",
        "../a",
        "a/..",
        "%2e%2e",
        "%252E%252e/a",
        "..\\a",
        "..;/a",
        "/a",
        "a/",
        "a//b",
        "a\r\nb",
        "all",
        "1/Keys",
        "1/k/2",
    ],
)
def test_a_value_that_could_change_the_path_is_refused(server, value):
    others = {path: {"delete": {}} for path in ("/x/all", "/x/{id}/keys", "/x/{id}/k/{n}")}
    api = api_at(server, one("delete", "/x/{id}") | others, operations=["op"])
    assert call(api, {"id": value}).is_error and not server.requests


def test_any_value_is_refused_or_stays_one_segment():
    chance, passed = random.Random(2), 0
    pieces = [
        "a",
        ".",
        "..",
        "/",
        "\\",
        "%2e",
        "%2F",
        "?",
        "#",
        "@",
        ":",
        ";",
        "\n",
        " ",
        "{b}",
        "中",
    ]
    for _ in range(3000):
        value = "".join(chance.choices(pieces, k=chance.randint(0, 4)))
        try:
            path = paths.fill(
                "/x/{a}/y", {"a": styles.in_path("a", value, "simple", False)}, False, []
            )
        except ToolError:
            continue
        passed += 1
        assert [unquote(each) for each in path.split("/")] == ["", "x", value, "y"]
        assert not {"?", "#"} & {*path} and not {".", "..", ""} & {*unquote(path).split("/")[1:]}
    assert passed > 1000


def test_a_path_holds_slashes_and_only_a_read_may_leave_it_empty(server):
    both = {"/files/{path}": {"get": {"operationId": "op"}, "delete": {"operationId": "drop"}}}
    api = api_at(server, both | {"/files/{path}/versions": {"get": {}}})
    for value, sent in (("a/b c.txt?#", "a%2Fb%20c.txt%3F%23"), ("", "")):
        call(api, {"path": value})
        assert server.last.target == f"/files/{sent}"
    assert call(api, {"path": "a/b/versions"}).is_error
    assert call(api, {"path": ""}, "drop").is_error and len(server.requests) == 2


def test_an_argument_cannot_add_a_header_or_a_method(server):
    names = ["X-Note", "Host", "Authorization", "X-HTTP-Method-Override", "Idempotency-Key"]
    given = [*(parameter(name, "header") for name in names), parameter("q", "query", {})]
    api = api_at(server, one("post", "/x?action=add", *given))
    assert list(next(iter(api)).parameters["properties"]) == ["X-Note", "q"]
    for bad in (
        {"X-Note": "a\r\nX-Admin: 1"},
        {"q": {"_method": "DELETE"}},
        {"q": {"action": "d"}},
    ):
        assert call(api, bad).is_error
    assert not server.requests


def test_a_form(server):
    form = body({}, "application/x-www-form-urlencoded", encoding={"m": {"style": "deepObject"}})
    given = {"a": "x&y", "n": [1, 2], "m": {"k": "v"}, "o": {"k": 1}}
    call(api_at(server, one("post", requestBody=form)), {"body": given})
    fields = [("a", "x&y"), ("n", "1"), ("n", "2"), ("m[k]", "v"), ("o", '{"k":1}')]
    assert parse_qsl(server.last.body.decode()) == fields


def parts_of(seen):
    head = f"Content-Type: {seen.headers['Content-Type']}\r\n\r\n".encode()
    parts = email.message_from_bytes(head + seen.body, policy=email.policy.HTTP).iter_parts()
    return [
        (
            p.get_param("name", header="content-disposition"),
            p.get_filename(),
            p.get_payload(decode=True),
        )
        for p in parts
    ]


def test_parts_and_files(server):
    schema = {"properties": {"files": {"type": "array", "items": FILE}}}
    api = api_at(server, one("post", requestBody=body(schema, "multipart/form-data")))
    files = ["/etc/hostname", {"base64": "AP8=", "filename": '../a"\r\n.bin'}]
    call(api, {"body": {"files": files, "meta": {"k": 1}, "note": "你好"}})
    assert parts_of(server.last) == [
        ("files", "files", b"/etc/hostname"),
        ("files", "a%22%0D%0A.bin", b"\0\xff"),
        ("meta", None, b'{"k":1}'),
        ("note", None, "你好".encode()),
    ]


def test_swagger_collections_and_files(server):
    numbers = {"type": "array", "items": {"type": "integer"}}
    given = [
        {"name": "a", "in": "query"} | numbers,
        {"name": "b", "in": "query", "collectionFormat": "multi"} | numbers,
        {"name": "c", "in": "query", "collectionFormat": "tsv"} | numbers,
        {"name": "f", "in": "formData", "type": "file", "required": True},
    ]
    where = {"host": f"{server.host}:{server.port}", "basePath": "/v2", "schemes": ["http"]}
    api = OpenAPI({"swagger": "2.0", "paths": one("post", "/x", *given)} | where, approval=False)
    call(api, {"a": [1, 2], "b": [1, 2], "c": [1, 2], "body": {"f": {"text": "hi"}}})
    assert server.last.target == "/v2/x?a=1,2&b=1&b=2&c=1%092"
    assert parts_of(server.last) == [("f", "f", b"hi")]


def test_text_is_sent_as_it_is(server):
    call(api_at(server, one("post", requestBody=body(TEXT, "text/plain"))), {"body": '"好"'})
    assert server.last.body == '"好"'.encode()
    assert server.last.headers["Content-Type"] == "text/plain; charset=utf-8"


def test_local_files_come_only_from_a_named_workspace(server, tmp_path, monkeypatch):
    (folder := tmp_path / "w").mkdir()
    for path in (folder / "a.bin", folder / ".env", tmp_path / "secret"):
        path.write_bytes(b"\0data")
    (folder / "link").symlink_to(tmp_path / "secret")
    monkeypatch.chdir(folder)
    upload = one("put", requestBody=body(FILE, "application/octet-stream"))
    assert call(api_at(server, upload), {"body": {"path": "a.bin"}}).is_error
    api = api_at(server, upload, workspace=folder)
    for path in ("../secret", str(tmp_path / "secret"), "link", ".env"):
        assert call(api, {"body": {"path": path}}).is_error
    assert not server.requests
    call(api, {"body": {"path": "a.bin"}})
    assert server.last.body == b"\0data"


def test_an_approval_is_for_what_the_file_held(server, tmp_path):
    (tmp_path / "a.txt").write_text("one")
    upload = one("put", requestBody=body(FILE, "image/png"))
    api = api_at(server, upload, workspace=tmp_path, approval=True)
    agent = Agent(ScriptedModel([Call("op", {"body": {"path": "a.txt"}}), "Done."]), tools=[api])
    paused = agent.run("Upload a.txt.")
    (tmp_path / "a.txt").write_text("two")
    again = agent.resume(paused.run_id, approve=[paused.pending[0].id])
    assert again.pending and not server.requests
    agent.resume(paused.run_id, approve=[again.pending[0].id])
    assert server.last.body == b"two"


def swagger(paths, **more):
    return {"swagger": "2.0", "info": {}, "paths": paths} | more


@pytest.mark.parametrize(
    ("kind", "schema", "value", "sent"),
    [
        ("application/json;charset=GBK", {}, ["张😀"], '["张\\ud83d\\ude00"]'),
        ('text/xml; Charset="gbk"', TEXT, "<n>张</n>", "<n>张</n>"),
        ("text/csv;charset=GBK", FILE, {"text": "张"}, "张"),
        ("application/x-www-form-urlencoded;charset=GBK", {}, {"n": "张"}, "n=%D5%C5"),
        ("multipart/form-data;charset=GBK", {}, {"名": "张"}, 'name="名"\r\n\r\n张\r\n'),
        ("text/xml", TEXT, '<?xml version="1.0" encoding="GBK"?><张/>', "<张/>"),
    ],
)
def test_a_body_is_in_the_charset_that_it_declares(server, kind, schema, value, sent):
    call(api_at(server, one("post", requestBody=body(schema, kind))), {"body": value})
    assert sent.encode("gbk") in server.last.body
    assert "gbk" in server.last.headers["Content-Type"].lower()


@pytest.mark.parametrize("charset", ["latin-1", "unheard-of"])
def test_text_that_its_charset_cannot_hold_is_not_sent(server, charset):
    api = api_at(server, one("post", requestBody=body(TEXT, f"text/plain;charset={charset}")))
    assert charset in call(api, {"body": "张"}).text and not server.requests


@pytest.mark.parametrize("written", ["12345678901234567.89", '"9.000000000000001"', '"19.9"', "3"])
def test_a_number_keeps_its_digits_through_an_approval(server, written):
    number = {"type": "number", "minimum": 0}
    members = {"a": {"type": "array", "items": number | {"nullable": True}}, "text": TEXT}
    given = one(
        "put", "/x", parameter("q", "query", number), requestBody=body({"properties": members})
    )
    arguments = f'{{"q":{written},"body":{{"a":[{written},null],"text":"1.5"}}}}'
    api = api_at(server, given, approval=True)
    agent = Agent(ScriptedModel([Call("op", arguments), "Done."]), tools=[api])
    paused = agent.run("Go.")
    agent.resume(paused.run_id, approve=paused.pending)
    digits = written.strip('"')
    assert server.last.target == f"/x?q={digits}"
    assert server.last.body.decode() == f'{{"a":[{digits},null],"text":"1.5"}}'


@pytest.mark.parametrize("value", ["-1", "1.2.3", "1e999", "true", -1])
def test_digits_are_still_held_to_their_schema(server, value):
    api = api_at(server, one("put", requestBody=body({"type": "number", "minimum": 0})))
    assert call(api, {"body": value}).is_error and not server.requests


@pytest.mark.parametrize("patch", [{"who": None}, {"place": {"city": None}}, {"free": None}])
@pytest.mark.parametrize("kind", ["merge-patch+json", "json", "x-www-form-urlencoded"])
def test_a_null_in_a_patch_is_sent_or_refused(server, kind, patch):
    schema = {"properties": {"who": TEXT, "place": {"properties": {"city": TEXT}}, "free": {}}}
    api = api_at(server, one("patch", requestBody=body(schema, f"application/{kind}")))
    result = call(api, {"body": patch})
    if kind == "merge-patch+json" or (kind == "json" and "free" in patch):
        assert json.loads(server.last.body) == patch
    else:
        assert result.is_error and "null" in result.text and not server.requests


@pytest.mark.parametrize("key", ["tenant", "Tenant", "tenant[0]", "size"])
def test_an_objects_keys_cannot_stand_in_for_another_parameter(server, key):
    members = {
        "tenant": TEXT | {"enum": ["mine"]},
        "page": {"properties": {"size": {"enum": [10]}, "a": TEXT}},
        "f": {"properties": {"a": TEXT}},
    }
    form = body(
        {"properties": members},
        "application/x-www-form-urlencoded",
        encoding={"f": {"explode": True}},
    )
    given = [parameter(name, "query", schema) for name, schema in members.items()]
    api = api_at(server, one("post", "/x", *given, requestBody=form))
    for arguments in ({"f": {key: "other"}}, {"body": {"f": {key: "other"}}}):
        assert "cannot have the key" in call(api, arguments).text and not server.requests
    call(api, {"tenant": "mine", "f": {"a": "1", "b": "2"}})
    assert server.last.target == "/x?tenant=mine&a=1&b=2"


def test_springs_path_templates(server):
    api = api_at(server, one("get", r"/u/{id:\d{1,3}}/{*rest}{?name,page}"))
    call(api, {"id": "12", "rest": "a", "name": "li"})
    assert server.last.target == "/u/12/a?name=li"
    assert call(api, {"id": "admin", "rest": "a"}).outcome == "invalid"


def test_a_multipart_body_that_is_only_a_file_is_sent_as_one(server):
    old = swagger(
        one("post", "/x", parameter("file", "body", FILE), consumes=["multipart/form-data"])
    )
    for spec in (old, document(one("post", requestBody=body(FILE, "multipart/form-data")))):
        api = OpenAPI(spec, base_url=server.url, approval=False)
        call(api, {"body": {"file": {"text": "x", "filename": "a.txt"}}})
        assert parts_of(server.requests.pop()) == [("file", "a.txt", b"x")]


@pytest.mark.parametrize(
    "spec",
    [
        swagger(one(), basePath="/v1", host="127.0.0.1:9"),
        swagger(one(), basePath="v1"),
        document(one(servers=[{"url": "http://127.0.0.1:9/v1"}])),
        *(
            document(one(), servers=[{"url": f"{host}v1"}])
            for host in (
                "http://127.0.0.1:9/",
                "//localhost/",
                "localhost:9/",
                "https://{a}/",
                "./",
            )
        ),
    ],
)
def test_a_base_url_with_no_path_keeps_the_documents(server, spec):
    for path in ("", "/", "/gateway"):
        call(OpenAPI(spec, base_url=server.url + path))
    assert [seen.target for seen in server.requests] == ["/v1/things"] * 2 + ["/gateway/things"]


def test_an_assumed_https_is_named_when_it_fails(server):
    result = call(OpenAPI(swagger(one(), host=f"{server.host}:{server.port}")))
    assert result.is_error and 'base_url="http://' in result.text
