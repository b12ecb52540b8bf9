"""Keeps the reference in docs/cli.md true. Run this file with Python to write it again."""

from pathlib import Path

from callwright.cli import application

PAGE = Path(__file__).parents[2] / "docs" / "cli.md"
MARK = "<!-- Generated from here on by: python tests/cli/test_cli_reference.py -->\n"
HEAD = ["| Argument | Meaning |", "|---|---|"]


def row(argument):
    names = "`, `".join(argument.positives)
    meaning = " ".join((argument.parameter.help or "").split()).replace("|", "\\|")
    if choices := argument.get_choices():
        meaning += f" One of {', '.join(choices)}."
    default = argument.field_info.default
    if type(default) in (int, float, str) and default and "Default" not in meaning:
        meaning += f" Default: {default}."
    return f"| `{names}` | {meaning.strip()} |"


def sections(app, words, shared):
    for name in app:
        if name.startswith("-"):
            continue
        command = app[name]
        if command.default_command:
            arguments = command.assemble_argument_collection(parse_docstring=True)
            shown = [argument for argument in arguments if argument.show]
            of_agent = [a for a in shown if any(g.name == "Agent" for g in a.parameter.group)]
            shared |= dict.fromkeys(map(row, of_agent))
            also = " Takes the [agent flags](#agent-flags)." if of_agent else ""
            yield f"### {words} {name}\n\n{command.help.strip().splitlines()[0]}{also}"
            if rows := [row(argument) for argument in shown if row(argument) not in shared]:
                yield "\n".join([*HEAD, *rows])
        yield from sections(command, f"{words} {name}", shared)


def page():
    shared = {}
    parts = [*sections(application(), "callwright", shared), "### Agent flags"]
    reference = "\n\n".join([*parts, "\n".join([*HEAD, *shared])])
    return f"{PAGE.read_text('utf-8').partition(MARK)[0]}{MARK}\n{reference}\n"


def test_the_reference_matches_the_commands():
    assert PAGE.read_text("utf-8") == page(), "Run: python tests/cli/test_cli_reference.py"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
