"""Writes docs/reference/ from the source: python -m docsite.reference"""

import ast
import re
import textwrap
from pathlib import Path

from docsite import public
from docsite.definitions import ASSIGNMENTS, FUNCTIONS, find, name_of

DOCS = Path(__file__).parents[1] / "docs"
MARK = "<!-- Generated from the source by: make reference -->"
# Outside code, these would be taken for tags, emphasis or links.
ESCAPES = {"<": "&lt;", "*": r"\*", "[": r"\["}


def block(*lines):
    return "\n".join(["```python", *lines, "```"])


def prose(doc):
    """A docstring as Markdown, with its `Args:` as a list."""
    text, _, args = doc.partition("Args:\n")
    args, after = re.match(r"(?s)(.*?)(?:\n\n(?=\S)(.*))?$", args).groups("")
    described = re.findall(r"(?m)^(\S+): (.*(?:\n .*)*)", textwrap.dedent(args))
    listed = "\n".join(f"- `{name}`: {' '.join(about.split())}" for name, about in described)
    whole = "\n\n".join(filter(None, [text.strip(), listed, after]))
    return re.sub(r"`[^`]*`|[<*\[]", lambda found: ESCAPES.get(found[0], found[0]), whole)


def topics():
    """For each name in the tables of reference.md, the page that explains it."""
    entry = (DOCS / "reference.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (`.*?) \|.*\| \[(.*)\]\((.*)\) \|$", entry)
    return {
        name: f"See [{title}](../{target})."
        for cell, title, target in reversed(rows)
        for name in re.findall(r"`(\w+)", cell)
    }


class Reference:
    def __init__(self):
        self.topics, self.places, self.undescribed = topics(), {}, []
        self.pages = {}
        for page, (title, entries) in public.PAGES.items():
            self.pages[DOCS / "reference" / f"{page}.md"] = self.page(page, title, entries)

    def page(self, page, title, entries):
        self.types, parts, index = {}, [], []
        for module, names in map(public.names, entries):
            for name in names:
                found = find(module.__name__, name)
                if found in self.places and self.places[found][0] == page:
                    continue
                parts.append(f"## {name}")
                if len(entries) > 1:
                    parts.append(f"In `{module.__name__}`.")
                index.append(f"[{name}](#{name.lower()})")
                if found in self.places:
                    home, there = self.places[found]
                    parts.append(f"The same as [`{home}.{there}`]({home}.md#{there.lower()}).")
                    continue
                self.places[found] = page, name
                topic = self.topics.get(name, "") if page not in ("compat", "errors") else ""
                parts += self.entry(name, found, topic)
        if types := sorted(self.types, key=lambda each: name_of(each.node)):
            names = [name_of(each.node) for each in types]
            for each, name in zip(types, names, strict=True):
                if names.count(name) > 1:
                    self.types[each].insert(0, f"# In {each.module}.")
            listed = "\n\n".join("\n".join(self.types[each]) for each in types)
            parts += ["## Types in these signatures", block(listed)]
        contents = " · ".join(["[All modules](../reference.md)", *index])
        return "\n\n".join(filter(None, [f"# {title}", MARK, contents, *parts])) + "\n"

    def entry(self, name, found, topic):
        found = found.wrapped()
        about = self.describe(name, found)
        if isinstance(found.node, FUNCTIONS):
            return [block(self.signature(name, found)), about, topic]
        if not isinstance(found.node, ast.ClassDef):
            return [block(found.assignment()), about, topic]
        members = shown_members(found)
        parts = [block(*self.head(name, found)), about, topic]
        for member, method in members.items():
            is_twin = member[0] == "a" and member[1:] in members and not method.doc()
            if isinstance(method.node, FUNCTIONS) and member != "__init__" and not is_twin:
                parts += self.method(f"{name}.{member}", method, members.get(f"a{member}"))
        return parts

    def head(self, name, found):
        """A record's fields, or else how the class is called, and its attributes."""
        bases, members, body = public_bases(found), shown_members(found), []
        bases += [text for text in map(found.text, found.node.bases) if text.startswith("list[")]
        title = f"class {name}({', '.join(bases)})" if bases else f"class {name}"
        for member in members.values():
            if isinstance(member.node, ASSIGNMENTS):
                self.note_types(member, getattr(member.node, "annotation", None))
                body += [*member.comments(), member.assignment()]
        if start := members.get("__init__"):
            called = self.signature(name, start)
            if not (bases or body):
                return [f"class {called}"]
            body.append(f"def {start.signature('__init__', ['self', *start.parameters()])}")
        elif found.is_decorated("dataclass") and body:
            title = f"@dataclass{'(kw_only=True)' * found.is_decorated('kw_only=True')}\n{title}"
        return [f"{title}:", textwrap.indent("\n".join(body), "    ")] if body else [title]

    def method(self, name, method, twin):
        """An async twin that has no docstring of its own goes with it."""
        owner, _, member = name.partition(".")
        lines = [self.signature(member, method)]
        if twin and not twin.doc():
            same = twin.parameters() == method.parameters() and twin.parameters()
            lines.append(twin.signature(f"a{member}", ["..."] if same else None))
        return [f"### {owner}.{member}", block(*lines), self.describe(name, method)]

    def describe(self, name, found):
        if not found.doc():
            self.undescribed.append(f"{found.module}: {name}")
        return prose(found.doc())

    def signature(self, name, function):
        for arg in ast.walk(function.node.args):
            self.note_types(function, getattr(arg, "annotation", None))
        self.note_types(function, function.node.returns, records=True)
        return function.signature(name)

    def note_types(self, user, annotation, records=False):
        """Aliases, and the records that come back, which have no entry of their own."""
        written = user.text(annotation) if annotation else ""
        for module, word in re.findall(r"(?:(\w+)\.)?\b([A-Z]\w*[a-z])\b", written):
            found = find(user.imported(module) if module else user.module, word)
            if not found or found in self.types or found in public.definitions():
                continue
            if isinstance(found.node, ASSIGNMENTS):
                self.types[found] = [*found.comments(), found.assignment()]
                self.note_types(found, found.node.value)
            elif records and found.is_record():
                about = [f"# {line}" for line in found.doc().splitlines() if line]
                self.types[found] = [*about, *self.head(word, found)]


def public_bases(found):
    """The nearest that the reference shows."""
    return [
        name
        for base in found.bases()
        for name in ([base.node.name] if base in public.definitions() else public_bases(base))
    ]


def shown_members(found):
    """With the fields and `__init__` of its bases that the reference does not show, and without
    what only fills in a member of another base, which says what it is for."""
    members, taken = {}, set()
    for base in found.bases():
        if base not in public.definitions():
            for name, member in shown_members(base).items():
                if name == "__init__" or isinstance(member.node, ast.AnnAssign):
                    members[name] = member
        taken |= inherited(base) - {"__init__", *members}
    members |= {name: each for name, each in found.members().items() if name not in taken}
    return {name: each for name, each in members.items() if public.is_shown(found.node.name, name)}


def inherited(found):
    return set(found.members()).union(*map(inherited, found.bases()))


if __name__ == "__main__":
    pages = Reference().pages
    for stale in set(DOCS.glob("reference/*.md")) - set(pages):
        stale.unlink()
    for path, text in pages.items():
        path.write_text(text, "utf-8")
