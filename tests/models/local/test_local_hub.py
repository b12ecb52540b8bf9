import json
import signal
import time

import gguf
import pytest

QWEN, SMOL = "Qwen/Qwen3-1.7B-GGUF", "HuggingFaceTB/SmolLM3-3B"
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
    assert out == "SmolLM3-3B\n", err
    for news in (f"not serve {QWEN}", "Downloading: 100%", "Converting to Q4_K: 100%", "MB)"):
        assert news in err
    assert stored(tmp_path) == ["HuggingFaceTB--SmolLM3-3B.gguf"]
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


def interrupted(hub, launch, source_files, tmp_path, how=signal.SIGINT):
    """The weights' file, after a download that was stopped half way."""
    # The hub's client writes 10 MB at a time, and nothing reads past the last tensor.
    weights = source_files["model.safetensors"] + bytes(range(256)) * 100_000
    hub.repos["a/m"] = source_files | {"model.safetensors": weights}
    hub.carry_on.clear()
    process = launch("a/m", IN_A_DAEMON_THREAD)
    assert hub.mid_download.wait(60)
    (partial,) = tmp_path.rglob("model.safetensors")
    while not partial.stat().st_size:
        time.sleep(0.05)
    process.send_signal(how)
    process.communicate()
    hub.carry_on.set()
    assert stored(tmp_path) == ["a--m.partial"]
    return partial


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_download_carries_on(hub, launch, source_files, tmp_path, how):
    kept = interrupted(hub, launch, source_files, tmp_path, how).stat().st_size
    out, err = launch("a/m").communicate()
    assert out == "m\n" and "carrying on from" in err
    assert hub.ranges == [kept] and stored(tmp_path) == ["a--m.gguf"]


def test_a_damaged_start_is_fetched_again(hub, launch, source_files, tmp_path):
    interrupted(hub, launch, source_files, tmp_path).write_bytes(bytes(5000))
    out, err = launch("a/m").communicate()
    assert out == "m\n" and "is damaged; fetching it again" in err


def test_an_outage_or_a_full_disk_keeps_what_has_come(hub, launch, source_files, tmp_path):
    partial = interrupted(hub, launch, source_files, tmp_path)
    hub.claimed_sizes["model.safetensors"] = 10**17
    assert "GB of disk space" in launch("a/m").communicate()[1]
    hub.repos, hub.refusal = {}, 500
    assert "HTTP 500" in launch("a/m").communicate()[1]
    assert partial.stat().st_size


def test_smollm3s_architecture_converts_and_other_patterns_of_layers_do_not(
    hub, launch, source_files, tmp_path
):
    def with_layers(rotated):
        config = json.loads(source_files["config.json"])
        config |= {"model_type": "smollm3", "no_rope_layers": rotated}
        return source_files | {"config.json": json.dumps(config).encode()}

    hub.repos = {"a/m": with_layers([1]), "a/odd": with_layers([0])}
    assert launch("a/m").communicate()[0] == "m\n"
    fields = gguf.GGUFReader(tmp_path / "models/a--m.gguf").fields
    assert fields["general.architecture"].contents() == "smollm3"
    assert fields["tokenizer.ggml.add_bos_token"].contents() is False
    assert "no_rope_layers" in launch("a/odd").communicate()[1]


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
