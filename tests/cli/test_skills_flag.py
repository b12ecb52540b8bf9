"""`--skills`."""

import shlex

from support.skills import OPEN, STEPS, write_skill

from callwright.testing import Call


def test_a_resume_from_another_folder_keeps_the_skills(cli, tmp_path, monkeypatch):
    write_skill(cli.folder / "skills")
    script = [Call("ask_user", {"question": "Which?"}), OPEN, lambda request: request.results[-1]]
    paused = cli("run", "?", *cli.serve(script), "--tools", "ask_user", "--skills", "skills")
    monkeypatch.chdir(tmp_path.parent)
    words = shlex.split(paused.command)
    assert STEPS in cli(*words[words.index("resume") :]).out


def test_a_folder_without_skills_is_refused(cli):
    refused = cli("run", "?", *cli.serve([]), "--skills", ".")
    assert refused.code == 2 and "no usable skill" in refused.err
