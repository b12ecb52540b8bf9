import json
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlsplit

import gguf
import numpy as np
import pytest

from callwright import Agent
from callwright.errors import ConfigError
from callwright.models.local import q4_k, start

GENERATE_UNTIL_INTERRUPTED = """
import http.client, json, signal, sys, threading, time
from callwright.models.local import start
signal.signal(signal.SIGINT, signal.default_int_handler)
server = start(sys.argv[1])
connection = http.client.HTTPConnection(server.base_url.split("/")[2])
body = {"messages": [{"role": "user", "content": "hi"}], "stream": True, "ignore_eos": True}
headers = {"Authorization": f"Bearer {server.api_key}"}
try:
    connection.request("POST", "/v1/chat/completions", json.dumps(body), headers)
    response = connection.getresponse()
    print(response.status, flush=True)
    time.sleep(100)
except KeyboardInterrupt:
    sys.exit(130)
"""


def ask(server, text, key):
    body = {"messages": [{"role": "user", "content": text}], "max_tokens": 12, "temperature": 0}
    with closing(HTTPConnection(urlsplit(server.base_url).netloc)) as connection:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        connection.request("POST", "/v1/chat/completions", json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, json.load(response)


def test_one_quiet_server_on_loopback_behind_its_key(tiny_gguf, tmp_path, capfd):
    path = tmp_path / "模型 tiny.gguf"
    path.write_bytes(tiny_gguf.read_bytes())
    with ThreadPoolExecutor(4) as pool:
        (server,) = set(pool.map(start, [str(path)] * 4))
    assert (server.name, server.context_window) == ("模型 tiny", 2048)
    assert server.base_url.startswith("http://127.0.0.1:")
    assert server.base_url.endswith("/v1")
    assert server.api_key not in repr(server)
    assert ask(server, "hi", None)[0] == ask(server, "hi", "wrong")[0] == 401
    assert ask(server, "hi", server.api_key)[1]["usage"]["completion_tokens"] > 0
    assert capfd.readouterr() == ("", "Loading the local model 模型 tiny (0.0 MB)\n")


@pytest.mark.parametrize("kept", [0, 3, 100, -1000])
def test_a_cut_file_is_a_clear_error(tiny_gguf, tmp_path, kept):
    (tmp_path / "cut.gguf").write_bytes(tiny_gguf.read_bytes()[:kept])
    with pytest.raises(ConfigError, match=r"cut\.gguf: it is damaged"):
        start(str(tmp_path / "cut.gguf"))


@pytest.mark.parametrize(
    ("spec", "message"),
    [("absent.gguf", "no model file"), ("qwen", "OWNER/NAME"), ("../folder", "OWNER/NAME")],
)
def test_bad_names(spec, message):
    with pytest.raises(ConfigError, match=message):
        start(spec)


def test_conversion_pairs_up_the_rotated_rows(tiny_gguf, weights):
    tensors = {tensor.name: tensor for tensor in gguf.GGUFReader(tiny_gguf).tensors}
    one_head = [row + half for row in range(16) for half in (0, 16)]
    orders = {"q": one_head + [32 + row for row in one_head], "k": one_head, "v": range(32)}
    for part, rows in orders.items():
        tensor = tensors[f"blk.0.attn_{part}.weight"]
        expected = weights[f"model.layers.0.self_attn.{part}_proj.weight"][list(rows)]
        assert np.allclose(gguf.dequantize(tensor.data, tensor.tensor_type), expected, atol=0.06)


@pytest.mark.parametrize("seed", range(3))
def test_q4_k_reads_back_closer_than_q4_0(seed):
    values = np.random.default_rng(seed).standard_t(5, size=(300, 512)).astype("<f4") / 50
    values[0], values[1], values[2] = 0, abs(values[1]), -abs(values[2])
    kinds = gguf.GGMLQuantizationType
    ours = gguf.dequantize(q4_k.quantize(values), kinds.Q4_K)
    plain = gguf.dequantize(gguf.quantize(values, kinds.Q4_0), kinds.Q4_0)
    assert not ours[0].any()
    assert (ours - values).std() < (plain - values).std()


def test_import_is_light_and_a_missing_extra_is_named():
    program = """
import sys
from callwright.models.local import start
print({"numpy", "gguf", "xllamacpp", "huggingface_hub"} & set(sys.modules))
sys.modules["xllamacpp"] = None
start("absent.gguf")
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == "set()\n"
    assert "needs the 'local' extra" in result.stderr


@pytest.mark.timeout(900)
@pytest.mark.parametrize("real", [False, pytest.param(True, marks=pytest.mark.real_model)])
def test_ctrl_c_with_a_reply_open_exits_cleanly(tiny_gguf, real):
    command = [sys.executable, "-c", GENERATE_UNTIL_INTERRUPTED, "" if real else str(tiny_gguf)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            assert process.stdout.readline() == "200\n"
            process.send_signal(signal.SIGINT)
            err = process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert err.splitlines()[-1].startswith("Loading the local model")


def test_the_server_ends_with_a_killed_program(tiny_gguf, launch):
    program = """
import sys, time
from callwright.models.local import start
print(start(sys.argv[1]).base_url, flush=True)
time.sleep(100)
"""
    process = launch(tiny_gguf, program)
    address = urlsplit(process.stdout.readline().strip())
    socket.create_connection((address.hostname, address.port)).close()
    process.kill()
    with pytest.raises(ConnectionError):
        for _ in range(100):
            socket.create_connection((address.hostname, address.port)).close()
            time.sleep(0.1)


@pytest.mark.real_model
@pytest.mark.timeout(900)
def test_constrained_decoding_keeps_text_that_is_not_ascii():
    @dataclass
    class Copy:
        text: str

    assert "kg/m³，吉林" in Agent("local", output=Copy).run("Copy: kg/m³，吉林").output.text
