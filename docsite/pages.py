"""The site's pages: those of docs/, and one for each file of the repository that they link to.

The project has no public address to send such links to.
"""

import posixpath
import re
import shutil
from urllib.parse import unquote

from markdown_it import MarkdownIt

# Code comes first in each, so that nothing inside it is taken for a link or a row.
_FENCE = r"^ *(?P<fence>```+).*\n(?s:.*?)^ *(?P=fence)$"
_LINKS = re.compile(rf"(?m){_FENCE}|`[^`\n]*`|(?<!\\\[)\]\((?P<target>[^)\s#:]+)(?=[)#])")
_ROWS = re.compile(rf"(?m){_FENCE}|(?P<row>^ *\|.*)")
_PICTURES = (".gif", ".jpg", ".png", ".svg", ".webp")
_ASIDE = "---\nsearch:\n  exclude: true\nhide: [toc]\n---\n\n"


class BrokenSite(Exception):
    pass


class Pages:
    def __init__(self, root):
        self.root, self.docs = root.resolve(), root.resolve() / "docs"
        self.waiting = sorted(path for path in self.docs.rglob("*") if path.is_file())
        self.seen, self.broken = set(self.waiting), []

    def write(self, folder):
        while self.waiting:
            path = self.waiting.pop()
            copy = folder / self.place(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                copy.write_text(self.listing(path), "utf-8")
            elif path.suffix == ".md":
                aside = "" if self.docs in path.parents else _ASIDE
                copy.write_text(aside + self.fitted(path), "utf-8")
            elif copy.suffix == ".md":
                copy.write_text(self.source(path), "utf-8")
            else:
                shutil.copy(path, copy)
        if self.broken:
            raise BrokenSite("\n".join(sorted(self.broken)))

    def place(self, path):
        if self.docs in path.parents and path.is_file():
            return path.relative_to(self.docs).as_posix()
        # Zensical leaves out names that start with a dot, and takes a README for an index.
        name = re.sub(r"/\.", "/dot-", f"repository/{path.relative_to(self.root).as_posix()}")
        if path.is_dir():
            return f"{name}/index.md"
        return name if path.suffix in _PICTURES else f"{name}.md"

    def link(self, page, path):
        if path not in self.seen:
            self.seen.add(path)
            self.waiting.append(path)
        return posixpath.relpath(self.place(path), posixpath.dirname(self.place(page)) or ".")

    def fitted(self, page):
        def link(found):
            if not found["target"]:
                return found[0]
            path = (page.parent / unquote(found["target"])).resolve()
            if not (path.exists() and self.root in path.parents):
                name = page.relative_to(self.root)
                self.broken.append(f"{name} links to {found['target']}, which is not there.")
                return found[0]
            return f"]({self.link(page, path)}"

        def row(found):
            """A repository's viewer needs a bar in a cell's code escaped, and Zensical does not."""
            if not found["row"]:
                return found[0]
            return re.sub(r"`[^`]*`", lambda code: code[0].replace(r"\|", "|"), found[0])

        return _indented(_ROWS.sub(row, _LINKS.sub(link, page.read_text("utf-8"))))

    def source(self, path):
        text = path.read_text("utf-8")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        language = "python" if path.suffix == ".py" else "text"
        return f"{self.title(path)}{fence}{language}\n{text.rstrip()}\n{fence}\n"

    def listing(self, folder):
        """It leads on only to examples and pages: the site is no copy of the whole source."""
        leads_on = folder.relative_to(self.root).parts[0] in ("examples", "docs")
        lines = []
        for path in sorted(folder.iterdir()):
            if not path.name.startswith((".", "__pycache__")):
                name = f"`{path.name}{'/' * path.is_dir()}`"
                is_linked = leads_on and (path.is_dir() or path.suffix in (".py", ".md"))
                lines.append(f"- [{name}]({self.link(folder, path)})" if is_linked else f"- {name}")
        return self.title(folder) + "\n".join(lines) + "\n"

    def title(self, path):
        return f"{_ASIDE}# `{path.relative_to(self.root).as_posix()}`\n\n"


def _indented(text):
    """What a list's item holds lines up with its first word. Zensical wants it four spaces in."""
    lines = text.split("\n")
    for token in MarkdownIt().disable("inline").parse(text):
        if token.type == "list_item_open":
            first, end = token.map
            if marker := re.match(r" *((?:[-*+]|\d+\.) +)", lines[first]):
                pad = " " * (4 - len(marker[1]))
                lines[first + 1 : end] = [line and pad + line for line in lines[first + 1 : end]]
    return "\n".join(lines)
