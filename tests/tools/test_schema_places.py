import pytest

from callwright.tools.schema_places import Place


@pytest.mark.parametrize(("name", "written"), [("节点", "%E8%8A%82%E7%82%B9"), ("a/b", "a~1b")])
def test_a_reference_is_followed_however_its_name_is_escaped(name, written):
    root = {"type": "object", "properties": {"a": {"$ref": f"#/$defs/{written}"}}}
    root["$defs"] = {name: {"type": "integer"}}
    assert Place.top(root).member("a").kinds == {"integer"}
