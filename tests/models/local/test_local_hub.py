import signal

import pytest

QWEN, SMOL = "Qwen/Qwen3-1.7B-GGUF", "HuggingFaceTB/SmolLM2-1.7B-Instruct"
IN_A_DAEMON_THREAD = """
import signal, sys, threading, time
from callwright.models.local import start
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=start, args=(sys.argv[1],), daemon=True).start()
time.sleep(100)
"""


def stored(home):
    return sorted(path.name for path in (home / "models").iterdir() if path.suffix != ".lock")


def test_default_falls_back_converts_and_then_needs_no_hub(hub, launch, source_files, tmp_path):
    hub.repos[SMOL] = source_files
    out, err = launch("").communicate()
    assert out == "SmolLM2-1.7B-Instruct\n", err
    for news in (f"not serve {QWEN}", "Downloading: 100%", "Converting to Q4_0: 100%", "MB)"):
        assert news in err
    assert stored(tmp_path) == ["HuggingFaceTB--SmolLM2-1.7B-Instruct.gguf"]
    hub.requests.clear()
    assert launch("").communicate()[0] == out
    assert hub.requests == []


def test_default_prefers_qwen(hub, launch, source_files, tiny_gguf):
    hub.repos = {QWEN: {"Qwen3-1.7B-Q8_0.gguf": tiny_gguf.read_bytes()}, SMOL: source_files}
    assert launch("").communicate()[0] == "Qwen3-1.7B\n"


def test_an_outage_does_not_settle_on_the_second_choice(hub, launch, source_files, tmp_path):
    hub.repos[SMOL], hub.refusal = source_files, 500
    assert f"ServiceError: Could not download {QWEN}: HTTP 500" in launch("").communicate()[1]
    assert stored(tmp_path) == []


@pytest.mark.parametrize(("suffix", "file"), [("", "m-Q4_K_M.gguf"), (":f16", "m.F16.gguf")])
def test_picks_one_build(hub, launch, tiny_gguf, suffix, file):
    others = ["mmproj-F16.gguf", "m-BF16.gguf", "m-Q4_K_M.gguf", "m.F16.gguf", "m-Q8_0.gguf"]
    hub.repos["a/m-GGUF"] = dict.fromkeys(others, b"other") | {file: tiny_gguf.read_bytes()}
    assert launch(f"a/m-GGUF{suffix}").communicate()[0] == "m\n"


@pytest.mark.parametrize(
    ("spec", "changes", "message"),
    [
        ("a/absent", {}, "does not serve a/absent (HTTP 403)"),
        ("a/m:Q2_K", {"m-Q8_0.gguf": b""}, "has no Q2_K build"),
        ("a/m", {"m.gguf": b"<html>Sign in"}, "not a GGUF model"),
        ("a/m", {"model.safetensors": b"junk" * 50}, "damaged or incomplete"),
    ],
)
def test_bad_repositories(hub, launch, source_files, tmp_path, spec, changes, message):
    hub.repos["a/m"] = source_files | changes
    err = launch(spec).communicate()[1]
    assert message in err
    assert "Traceback" not in err
    assert stored(tmp_path) == []


def test_other_architectures_are_refused_before_the_weights(hub, launch, source_files):
    hub.repos["a/m"] = source_files | {"config.json": b'{"model_type": "bert"}'}
    assert "'bert' architecture" in launch("a/m").communicate()[1]
    assert not hub.mid_download.is_set()


def test_too_little_disk_is_refused_before_the_weights(hub, launch, source_files):
    hub.repos["a/m"], hub.claimed_sizes["model.safetensors"] = source_files, 10**17
    assert "GB of disk space" in launch("a/m").communicate()[1]
    assert not hub.mid_download.is_set()


def test_ctrl_c_in_a_download_leaves_nothing(hub, launch, source_files, tmp_path):
    hub.repos["a/m"] = source_files
    hub.carry_on.clear()
    process = launch("a/m", IN_A_DAEMON_THREAD)
    assert hub.mid_download.wait(60)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert stored(tmp_path) == []


@pytest.mark.parametrize("first_is_killed", [False, True])
def test_two_processes_at_once(hub, launch, source_files, tmp_path, first_is_killed):
    hub.repos["a/m"] = source_files
    hub.carry_on.clear()
    first = launch("a/m")
    assert hub.mid_download.wait(60)
    second = launch("a/m")
    assert "Waiting" in second.stderr.readline()
    if first_is_killed:
        first.kill()
    hub.carry_on.set()
    assert first.communicate()[0] == ("" if first_is_killed else "m\n")
    assert second.communicate()[0] == "m\n"
    downloads = [r for r in hub.requests if r.startswith("GET") and r.endswith(".safetensors")]
    assert len(downloads) == 1 + first_is_killed
    assert stored(tmp_path) == ["a--m.gguf"]
