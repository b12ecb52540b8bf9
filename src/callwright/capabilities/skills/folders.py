"""Finds the skills in a folder, and reads each one's files from its own folder only."""

import logging
import os
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from callwright.capabilities.skills.front_matter import one_line, parse
from callwright.errors import ConfigError, ToolError
from callwright.tools.documents.plain import decode

MAX_SKILLS, MAX_FOLDERS, MAX_LISTED = 200, 2000, 50
MAX_FILE_BYTES, MAX_NAME, MAX_DESCRIPTION = 2**20, 64, 1024
MANIFEST, _GENERATED = "skill.md", ("node_modules", "__pycache__")


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    description: str
    instructions: str
    folder: Path

    @property
    def has_files(self) -> bool:
        return any(files_in(self.folder, self.folder))

    @property
    def has_scripts(self) -> bool:
        return any(path.endswith((".py", ".sh")) for path in files_in(self.folder, self.folder))


def find_skills(root: Path) -> dict[str, Skill]:
    """One that cannot be used is left out with a warning, unless no other can."""
    skills: dict[str, Skill] = {}
    remarks: list[str] = []
    for manifest in _manifests(root):
        try:
            skill, faults = _load(manifest)
            if (first := skills.setdefault(skill.name, skill)) is not skill:
                raise ToolError(f"{str(first.folder)!r} has the name {skill.name!r}. Rename one.")
        except ToolError as error:
            faults = [f"Left out. {error}"]
        remarks += [f"{str(manifest)!r}: {fault}" for fault in faults]
        if len(skills) > MAX_SKILLS:
            raise ConfigError(f"{root} holds over {MAX_SKILLS} skills. Give a folder with fewer.")
    if not skills:
        why = " ".join(remarks[:5]) or "A skill is a folder that holds a file named SKILL.md."
        raise ConfigError(f"{root} holds no usable skill. {why}")
    for remark in remarks:
        logging.getLogger("callwright").warning("%s", remark)
    return skills


def _manifests(root: Path) -> Iterator[Path]:
    """Links to folders are followed, since that is how skills are often installed."""
    waiting, seen = deque([root]), {root}
    while waiting:
        entries = _entries(waiting.popleft())
        if manifest := next((each for each in entries if each.name.lower() == MANIFEST), None):
            yield manifest
            continue
        for folder in filter(os.path.isdir, entries):
            if (real := folder.resolve()) not in seen:
                seen.add(real)
                waiting.append(folder)
        if len(seen) > MAX_FOLDERS:
            raise ConfigError(f"{root} has over {MAX_FOLDERS:,} folders. Give that of the skills.")


def _load(manifest: Path) -> tuple[Skill, list[str]]:
    folder, expected = manifest.parent.resolve(), one_line(manifest.parent.name)
    text, guess = _decoded(locate(folder, manifest.name), manifest.name)
    fields, body = parse(text)
    if fields["disable-model-invocation"].lower() == "true":
        raise ToolError("Its disable-model-invocation says that no model may open it.")
    name, description = fields["name"] or expected, fields["description"]
    if not name:
        raise ToolError("Its folder's name is not readable. Add `name: ...` to its front matter.")
    faults = {
        guess: bool(guess),
        f"Its name, {name[:MAX_NAME]!r}, should be that of its folder.": name != expected,
        f"Its name is cut to {MAX_NAME} characters.": len(name) > MAX_NAME,
        f"Its description is cut to {MAX_DESCRIPTION:,} characters.": (
            len(description) > MAX_DESCRIPTION
        ),
    }
    needs = fields["compatibility"] and f"\n\nCompatibility: {fields['compatibility']}"
    instructions = (body or description) + needs
    skill = Skill(name[:MAX_NAME], description[:MAX_DESCRIPTION], instructions, folder)
    return skill, [fault for fault, found in faults.items() if found]


def locate(folder: Path, path: str) -> Path:
    """The real place of a file or folder of the skill."""
    given = PurePosixPath(path.replace("\\", "/"))
    try:
        real = Path(os.path.realpath(folder / given, strict=True))
    except (OSError, ValueError):
        real = None
    # One message for all, so that it tells nothing of what lies outside.
    if not (real and real.is_relative_to(folder)) or any(
        part[0] in "./" for part in (*given.parts, *real.relative_to(folder).parts)
    ):
        raise ToolError(
            f"{path[:200]!r} is no file of this skill. Give a path from the skill's folder that "
            "is not hidden and does not lead out of it, by .. or by a link."
        )
    return real


def files_in(folder: Path, start: Path) -> Iterator[str]:
    """The shallowest first."""
    waiting = deque([start])
    while waiting:
        for entry in _entries(waiting.popleft()):
            path = entry.relative_to(folder).as_posix()
            try:
                real = locate(folder, path)
            except ToolError:
                continue
            if real.is_dir() and not entry.is_symlink():
                waiting.append(entry)
            elif real.is_file() and path.lower() != MANIFEST:
                yield path


def listing(folder: Path, start: Path) -> str:
    paths = list(islice(files_in(folder, start), MAX_LISTED + 1))
    more = ["(and more: read a folder to list it)"] * (len(paths) > MAX_LISTED)
    return "\n".join(paths[:MAX_LISTED] + more)


def read(folder: Path, path: str) -> str:
    if not os.path.lexists(folder / path):  # Skills written on a Mac say FORMS.md for forms.md.
        path = next(
            (each for each in files_in(folder, folder) if each.lower() == path.lower()), path
        )
    if (real := locate(folder, path)).is_dir():
        return listing(folder, real) or "It is an empty folder."
    text, guess = _decoded(real, path)
    return f"[{guess}]\n{text}" if guess else text


def _decoded(real: Path, name: str) -> tuple[str, str]:
    try:
        if not real.is_file() or real.stat().st_size > MAX_FILE_BYTES:
            raise ToolError(f"{name} is not an ordinary file of up to 1 MB, so it is not read.")
        return decode(real.read_bytes(), name)
    except OSError as error:
        raise ToolError(f"{name} could not be read: {error.strerror}.") from None


def _entries(folder: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        logging.getLogger("callwright").warning("%r: %s.", str(folder), error.strerror)
        return []
    return [folder / name for name in names if name[0] != "." and name not in _GENERATED]
