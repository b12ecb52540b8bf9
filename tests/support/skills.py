"""Skills on disk."""

from callwright.testing import Call

STEPS = "Send each claim to claims@example.com. Never round an amount."
OPEN = Call("open_skill", {"name": "expenses"})


def write_skill(root, name="expenses", body=STEPS, *, front=None, files=None):
    front = f"name: {name}\ndescription: How to file {name}." if front is None else front
    for path, text in {"SKILL.md": f"---\n{front}\n---\n{body}\n", **(files or {})}.items():
        (root / name / path).parent.mkdir(parents=True, exist_ok=True)
        (root / name / path).write_text(text, encoding="utf-8")
    return root / name
