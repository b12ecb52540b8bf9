"""Loading: formats, references, names and choices."""

import json
import random
import re

import pytest
from support.openapi import TEXT, body, call, document, one, parameter, redirect

from callwright import Agent, OpenAPI
from callwright.errors import ConfigError
from callwright.remote.openapi.parsing import parse
from callwright.testing import ScriptedModel

UNUSED = "http://127.0.0.1:9"
GOOD = {"/good": {"get": {"operationId": "good"}}}


def load(spec, **settings):
    return {tool.name: tool for tool in OpenAPI(spec, base_url=UNUSED, **settings)}


def with_body(schema, **schemas):
    paths = one("post", requestBody=body(schema)) | GOOD
    return document(paths, components={"schemas": schemas})


def body_of(spec):
    return load(spec)["op"].parameters["properties"]["body"]


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def test_yaml_keeps_to_jsons_types():
    text = "200: [NO, on, 12:30, 2026-01-02, 007, 1_0, 1.5, -3, true, ~, '4', !!str 5]\n"
    text += "a: &a {x: 1, y: 1}\nb: {y: 2, <<: *a}"
    assert parse(text.encode(), "f") == {
        "200": ["NO", "on", "12:30", "2026-01-02", "007", "1_0", 1.5, -3, True, None, "4", "5"],
        "a": {"x": 1, "y": 1},
        "b": {"x": 1, "y": 2},
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("is_yaml", [False, True])
def test_a_file_loads_however_it_was_saved(tmp_path, encoding, is_yaml):
    text = json.dumps(document(one(summary="查询所有的订单")), ensure_ascii=False, indent=1)
    if is_yaml:
        text = "swagger: 2.0\npaths:\n /a:\n  get:\n   operationId: op\n   summary: 查询所有的订单"
    (tmp_path / "接口 1.txt").write_text(text, encoding, newline="\r\n")
    assert load(tmp_path / "接口 1.txt")["op"].description == "查询所有的订单"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "not an OpenAPI"),
        ("<html></html>", "not an OpenAPI"),
        ('{"openapi": ', "not valid JSON"),
        ("a: [", "not valid JSON or YAML"),
        ("a: &a [*a]", "before it is complete"),
        pytest.param("- " * 100_000, "nest", id="deep"),
        ("openapi: 3.1.0", "no operation"),
    ],
)
def test_what_is_no_document_is_refused(tmp_path, text, said):
    (tmp_path / "api").write_text(text)
    with pytest.raises(ConfigError, match=said):
        load(tmp_path / "api")


def test_names_are_legal_unique_and_the_same_in_any_order():
    ids = ["a/b", "a_b", "a.b", "x" * 84, "x" * 85, "twin", "twin", None, "get-it"]
    paths = {f"/p{n}/{{id}}": {"get": {"operationId": id_}} for n, id_ in enumerate(ids)}
    names = list(load(document(paths)))
    assert len(names) == len(ids) and all(re.fullmatch(r"[\w-]{1,64}", name) for name in names)
    assert (names[1], *names[7:]) == ("a_b", "get_p7_id", "get-it")
    assert list(load(document(dict(reversed(paths.items()))))) == names[::-1]
    assert list(load(document(paths), operations=["a/b"])) == names[:1]


def test_operations_are_chosen_by_name_or_tag():
    spec = document({f"/{n}": {"get": {"operationId": f"op/{n}", "tags": [n]}} for n in "abc"})
    assert list(load(spec, operations=["op_a"], tags="c")) == ["op_a", "op_c"]
    for setting in ("operations", "tags", "preapproved"):
        with pytest.raises(ConfigError, match=f"{setting}= names 'op_d'.*nearest"):
            load(spec, **{setting: ["op_d"]})
    with pytest.raises(ConfigError, match="no operation"):
        load(spec, operations=[])


def test_two_apis_can_share_a_name():
    apis = [OpenAPI(document(GOOD), base_url=UNUSED, name=name) for name in (None, "crm")]
    model = ScriptedModel([lambda request: " ".join(request.tools)])
    assert Agent(model, tools=apis, journal=None).run("?").text == "shop_good crm_good"


def test_dialects_become_json_schema():
    base = {"properties": {"id": TEXT | {"readOnly": True}, "title": TEXT}, "required": ["title"]}
    members = {
        "size": {"type": "integer", "minimum": 0, "exclusiveMinimum": True},
        "kind": {"type": "string", "enum": [1, "a"], "nullable": True},
        "code": {"type": "string", "pattern": "(", "required": True},
    }
    schema = {"allOf": [ref("Base"), {"properties": members, "required": ["id", "size"]}]}
    made = body_of(with_body(schema, Base=base))
    assert sorted(made["required"]) == ["size", "title"]
    assert made["properties"] == {
        "title": TEXT,
        "size": {"type": "integer", "exclusiveMinimum": 0},
        "kind": {"type": ["string", "null"], "enum": ["1", "a", None]},
        "code": TEXT,
    }


def test_a_cycle_takes_values_of_any_depth(server):
    node = {"properties": {"name": TEXT, "children": {"type": "array", "items": ref("Node")}}}
    api = OpenAPI(with_body(ref("Node"), Node=node), base_url=server.url, approval=False)
    tree = {"name": "a", "children": [{"name": "b", "children": [{"name": "c"}]}]}
    assert call(api, {"body": tree}).outcome == "ok" and json.loads(server.last.body) == tree
    assert call(api, {"body": {"name": []}}).outcome == "invalid"


@pytest.mark.parametrize("key", ["properties", "allOf", "oneOf"])
def test_an_exponential_fan_stays_small(key):
    def level(n):
        return {name: ref(n) for name in "abcdefgh"} if key == "properties" else [ref(n)] * 8

    schemas = {str(n): {key: level(n + 1)} for n in range(60)} | {"60": TEXT}
    assert len(json.dumps(body_of(with_body(ref(0), **schemas)))) < 50_000


def test_a_yaml_bomb_stays_small(tmp_path):
    lines = [
        f"l{n}: &l{n} {{<<: [*l{n - 1}, *l{n - 1}], v: [*l{n - 1}, *l{n - 1}]}}"
        for n in range(1, 60)
    ]
    schema = "{enum: [*l59], default: *l59, example: *l59}"
    paths = f"paths: {{/a: {{get: {{parameters: [{{name: q, in: query, schema: {schema}}}]}}}}}}"
    (tmp_path / "api").write_text("\n".join(["openapi: 3.0.0", "l0: &l0 {}", *lines, paths]))
    assert load(tmp_path / "api")["get_a"].parameters["properties"] == {"q": {}}


def test_references_lead_through_files_in_the_folder(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/a b.yaml").write_text("A: {$ref: '#/B'}\nB: {$ref: '../c.json#/x~1y'}")
    (tmp_path / "c.json").write_text('{"x/y": {"$ref": "api.json#/components/schemas/D"}}')
    spec = with_body({"$ref": "parts/a%20b.yaml#/A"}, D=TEXT)
    (tmp_path / "api.json").write_text(json.dumps(spec))
    assert body_of(tmp_path / "api.json") == TEXT


@pytest.mark.parametrize(
    "target",
    [
        "../s.json",
        "%2e%2e/s.json",
        "link.json",
        "{tmp}/s.json",
        "file://{tmp}/s.json",
        "{url}/s.json",
    ],
)
def test_a_reference_cannot_leave_the_folder(tmp_path, other, target, caplog):
    (folder := tmp_path / "api").mkdir()
    (tmp_path / "s.json").write_text(json.dumps(TEXT))
    (folder / "link.json").symlink_to(tmp_path / "s.json")
    spec = with_body({"$ref": target.format(tmp=tmp_path, url=other.url)})
    (folder / "api.json").write_text(json.dumps(spec))
    assert list(load(folder / "api.json")) == list(load(spec)) == ["good"]
    assert "outside the document's folder" in caplog.text and not other.requests


def test_a_fetched_document_refers_only_beside_itself(server, other, tmp_path):
    (tmp_path / "s.json").write_text(json.dumps(TEXT))
    server.pages |= {"/v1/s.json": TEXT, "/s.json": TEXT, "/v1/moved": redirect(other.url)}
    outside = ["../s.json", "%2e%2e/s.json", "..%2Fs.json", "moved", other.url + "/v1/s.json"]
    for target in ["s.json", *outside, (tmp_path / "s.json").as_uri()]:
        server.pages["/v1/api.json"] = with_body({"$ref": target})
        assert ("op" in load(f"{server.url}/v1/api.json")) == (target == "s.json")
    assert not other.requests


@pytest.mark.parametrize(
    "odd",
    [
        one("get", "/a", {"$ref": "#/nowhere"}),
        one("get", "/a", {"$ref": "#/paths/~1a/get/parameters/0"}),
        one("get", "/a", {"name": "q"}),
        one("get", "/a", parameter("a\r\nb", "header")),
        one("get", "@elsewhere/a"),
        one("post", requestBody=body("text")),
        {"/a": {"get": None}},
        {"/a": 3},
    ],
)
def test_one_odd_operation_is_left_out_with_a_warning(odd, caplog):
    assert list(load(document(odd | GOOD))) == ["good"]
    assert caplog.text.count("Left out the operation") == 1


def test_no_damage_to_one_operation_stops_the_others():
    schema = {"allOf": [{"properties": {"a": {"type": "array", "items": {"enum": ["x"]}}}}]}
    form = body(schema, "multipart/form-data", encoding={"a": {"style": "form"}})
    given = [parameter("id", "path"), parameter("q", "query", style="form", description="Q")]
    servers = [{"url": "/{v}", "variables": {"v": {"default": "1"}}}]
    whole = one("post", "/a/{id}", *given, requestBody=form, servers=servers, tags=["t"])
    whole["/a/{id}"]["post"] |= {"security": [{"k": ["s"]}], "summary": "S"}
    chance = random.Random(1)
    for _ in range(1500):
        node = paths = json.loads(json.dumps(whole))
        while True:
            key = chance.choice([*node] if isinstance(node, dict) else range(len(node)))
            if not isinstance(node[key], dict | list) or chance.random() < 0.15:
                break
            node = node[key]
        node[key] = chance.choice([None, 1, True, "", "http://[", [], {}, [None], {"$ref": "#"}])
        assert "good" in load(document(paths | GOOD))


@pytest.mark.parametrize(
    ("written", "choices"),
    [
        ("{type: integer, enum: ['0', '1']}", [0, 1]),
        ("{type: boolean, enum: ['true']}", [True]),
        ("{type: string, enum: [1.10, 1e3, true]}", ["1.10", "1e3", "true"]),
        ("{type: [string, 'null'], enum: [1.10, ~]}", ["1.10", None]),
        ("{type: number, minimum: 1.10, enum: [1.10, '2.5']}", [1.1, 2.5]),
        ("{type: array, items: {enum: [a]}, enum: [a]}", None),
    ],
)
def test_choices_take_their_schemas_type(written, choices):
    made = body_of(with_body(parse(written.encode(), "f")))
    assert json.dumps(made.get("enum")) == json.dumps(choices)


def test_a_type_that_is_never_defined_takes_any_value():
    missing = ref("Map«string,object»")
    assert body_of(with_body(missing)) == {}
    assert body_of(with_body({"properties": {"a": missing}}))["properties"] == {"a": {}}
