"""Temporal's development server can die between its first answer and the end of its start."""

import os
import shlex
import shutil

import pytest
from support.postgres import find_installed_programs

from callwright.cluster.local import LocalTemporal, accepts
from callwright.errors import ConfigError

pytestmark = pytest.mark.cluster

# The real program, of which the first few servers answer and are then killed, with nothing printed.
WRAPPER = """#!/bin/bash
[[ $1 == server ]] || exec {real} "$@"
echo started >> {starts}
(($(wc -l < {starts}) > {crashes})) && exec {real} "$@"
timeout --signal=KILL 2 {real} "$@" > /dev/null 2>&1
echo "panic: no listener"
exit 2
"""


def crash_at_first(crashes, folder, monkeypatch):
    find_installed_programs()
    starts, wrapper = folder / "starts", folder / "temporal"
    real = shlex.quote(shutil.which("temporal"))
    wrapper.write_text(WRAPPER.format(real=real, starts=shlex.quote(str(starts)), crashes=crashes))
    wrapper.chmod(0o700)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    return lambda: len(starts.read_text().splitlines())


def test_a_crash_while_starting_is_followed_by_another_start(tmp_path, monkeypatch):
    starts = crash_at_first(1, tmp_path, monkeypatch)
    with LocalTemporal(tmp_path / "data") as server:
        assert starts() == 2 and accepts(server.port)


def test_one_that_always_crashes_is_given_up_with_its_message(tmp_path, monkeypatch):
    starts = crash_at_first(99, tmp_path, monkeypatch)
    server = LocalTemporal(tmp_path / "data")
    server.log.write_text(f"Server: localhost:{server.port}\n")  # From an earlier start.
    with pytest.raises(ConfigError, match=r"(?s)did not start.*panic: no listener"), server:
        pass
    assert starts() == 3
