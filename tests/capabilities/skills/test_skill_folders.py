"""Which skills are found, how their SKILL.md is read, and which of their files can be."""

import os
import random
import sys

import pytest
import yaml
from support.skills import write_skill

from callwright import Skills, ToolError
from callwright.capabilities.skills import folders
from callwright.capabilities.skills.folders import find_skills, read
from callwright.capabilities.skills.front_matter import parse
from callwright.errors import ConfigError, MissingExtra

CHINESE = "---\nname: 报销\ndescription: 填写差旅报销单时使用。\n---\n住宿费每晚不超过五百元。\n"


@pytest.mark.parametrize(
    "saved",
    [
        *(CHINESE.encode(each) for each in ("utf-8", "utf-8-sig", "gbk", "utf-16")),
        CHINESE.replace("\n", "\r\n").encode(),
        CHINESE.replace("\n", " \r").encode(),
        CHINESE.replace(": ", "：").encode(),
        CHINESE.replace(": ", ":").encode(),
        CHINESE.replace("description: ", "Description：\u3000").encode(),
        ("\n\n" + CHINESE.replace("name: 报销\n", "")).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (write_skill(tmp_path, "报销") / "SKILL.md").write_bytes(saved)
    [(name, skill)] = find_skills(tmp_path).items()
    assert (name, skill.description) == ("报销", "填写差旅报销单时使用。")
    assert skill.instructions == "住宿费每晚不超过五百元。"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Use when: a PDF\n  is given", "Use when: a PDF is given"),
        ("Fixes bug #12 and others", "Fixes bug #12 and others"),
        ('"Quoted" and not', '"Quoted" and not'),
        ("[beta]", "[beta]"),
        ("no", "no"),
        ('"a: b" # a comment', "a: b"),
        (">-\n  one\n\n  two\nlicense: a: b", "one two"),
        (r'"a\e[2J\ud800b"', "a[2Jb"),
        ("!!python/name:os.getcwd x", "x"),
    ],
)
def test_a_description_is_what_its_author_meant(written, meant):
    assert parse(f"---\ndescription: {written}\nname: x\n---\n")[0]["description"] == meant


def test_whatever_yaml_writes_is_read_back_and_damage_gives_only_a_message():
    chance = random.Random(0)
    pieces = [*"ab:#'\"[]{}&*!|>-%@`,?\\报：", " ", "\n", ": ", " #", "---", "name", "\\U99999999"]
    for _ in range(300):
        description = "x" + "".join(chance.choices(pieces, k=chance.randrange(12)))
        style = chance.choice([None, "'", '"', "|", ">"])
        data = {"name": "a", "description": description, "metadata": {"description": "other"}}
        front = yaml.safe_dump(data, default_style=style, width=20, allow_unicode=True)
        fields, body = parse(text := f"---\n{front}---\nOne\n---\nTwo")
        assert (fields["name"], fields["description"]) == ("a", " ".join(description.split()))
        assert body == "One\n---\nTwo"
        at = chance.randrange(len(text))
        try:
            fields, _ = parse(text[:at] + chance.choice(pieces) + text[at + chance.randrange(3) :])
        except ToolError as error:
            assert "description" in str(error)
        else:
            assert fields["description"] and all(map(str.isprintable, fields.values()))


def test_aliases_and_nesting_do_not_blow_up():
    laughs = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(40))
    fields, _ = parse(f"---\nk0: &k0 ha\n{laughs}name: *k40\ndescription: *k0\n---\n")
    assert (fields["name"], fields["description"]) == ("*k40", "ha")
    assert parse(f"---\ndescription: d\nk:\n{'- ' * 2000}x\n---\n")[0]["description"] == "d"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"# Title\n---\ndescription: d\n---\n", "between two lines of ---"),
        (b"---\ndescription: d\n", "between two lines of ---"),
        (b"---\nname: bad\ndescription:\n---\n", "no description"),
        (b"---\ndescription: d\ndisable-model-invocation: true\n---\n", "no model may open"),
        (b"---\ndescription: " + b"d" * 16_000 + b"\n---\n", "over 16,000 characters"),
        (b"\x89PNG\0\0\xff\0\0", "not text"),
        (b"x" * (2**20 + 1), "up to 1 MB"),
    ],
    ids=range(7),
)
def test_an_unusable_skill_is_named_with_the_cause(tmp_path, caplog, content, cause):
    (write_skill(tmp_path, "bad") / "SKILL.md").write_bytes(content)
    with pytest.raises(ConfigError, match=f"no usable skill.*bad.*{cause}"):
        Skills(tmp_path)
    write_skill(tmp_path)
    assert list(find_skills(tmp_path)) == ["expenses"] and cause in caplog.text


def test_skills_are_found_at_any_depth_and_through_links(tmp_path, caplog):
    root = tmp_path / "skills"
    write_skill(root, "a", files={"inner/SKILL.md": "---\ndescription: An example.\n---\n"})
    write_skill(root / "team", "b", front=f"name: other\ndescription: {'d' * 2000}")
    for twin_or_skipped in ("team/a", ".git/c", "node_modules/d"):
        write_skill((root / twin_or_skipped).parent, twin_or_skipped[-1])
    (root / "linked").symlink_to(write_skill(tmp_path, "linked"))
    (root / "loop").symlink_to(root)
    skills = find_skills(root)
    assert list(skills) == ["a", "linked", "other"] and len(skills["other"].description) == 1024
    assert "has the name 'a'" in caplog.text and "that of its folder" in caplog.text
    for one in (root / "a", root / "a/SKILL.md"):
        [opening, _] = Skills(one).tools()
        assert opening.parameters["properties"]["name"]["enum"] == ["a"]


def test_a_wrong_folder_or_a_missing_extra_is_refused_at_once(tmp_path, monkeypatch):
    for given, cause in [(None, "takes"), (tmp_path / "x", "no folder"), (tmp_path, "SKILL.md")]:
        with pytest.raises(ConfigError, match=cause):
            Skills(given)
    write_skill(tmp_path, "a"), write_skill(tmp_path, "b")
    for limit, cause in [("MAX_SKILLS", "over 1 skills"), ("MAX_FOLDERS", "over 1 folders")]:
        monkeypatch.setattr(folders, limit, 1)
        with pytest.raises(ConfigError, match=cause):
            Skills(tmp_path)
    monkeypatch.setitem(sys.modules, "yaml", None)
    with pytest.raises(MissingExtra, match="skills"):
        Skills(tmp_path / "a")


def test_only_its_own_visible_files_are_listed_and_read(tmp_path):
    folder = write_skill(tmp_path, files={"docs/表.md": "rates", ".env": "key", ".git/a": "key"})
    other = write_skill(tmp_path, "expenses-2")
    links = {"out": other, "far.md": other / "SKILL.md", "env": ".env", "loop": "loop", "up": "."}
    for name, target in (links | {"near.md": "docs/表.md"}).items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    assert read(folder, ".") == "near.md\ndocs/表.md"
    assert {read(folder, path) for path in ("./docs/表.md", "docs\\表.md", "NEAR.md")} == {"rates"}
    outside = ["../expenses-2/SKILL.md", "out/SKILL.md", "far.md", str(other / "SKILL.md")]
    odd = [".env", ".git/a", "env", "loop", "docs/../near.md", str(folder / "near.md"), "\0", "x"]
    for path in outside + odd:
        with pytest.raises(ToolError, match="no file of this skill"):
            read(folder, path)
    with pytest.raises(ToolError, match="not an ordinary file"):
        read(folder, "pipe")


def test_a_folder_whose_name_cannot_be_read_gives_no_name(tmp_path):
    write_skill(tmp_path, os.fsdecode("报销".encode("gbk")), front="description: d")
    with pytest.raises(ConfigError, match="Add `name"):
        Skills(tmp_path)


def test_a_long_listing_has_the_shallowest_files(tmp_path):
    folder = write_skill(tmp_path, files={f"a/b/{n}.xsd": "" for n in range(60)} | {"z/y.md": ""})
    lines = read(folder, "").splitlines()
    assert len(lines) == 51 and lines[0] == "z/y.md" and "and more" in lines[-1]
