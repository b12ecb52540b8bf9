"""A tiny model with random weights, and a loopback hub that serves it."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import numpy as np
import pytest

from callwright.models.local.convert import convert

COMMIT = "a" * 40
START = """
import sys
from callwright.errors import CallwrightError
from callwright.models.local import start
try:
    server = start(sys.argv[1])
except CallwrightError as error:
    sys.exit(f"{type(error).__name__}: {error}")
print(server.name)
"""


def tiny_weights(vocabulary):
    shapes = {"model.embed_tokens": (vocabulary, 64), "model.norm": (64,)}
    for part in ("q", "k", "v", "o"):
        shapes[f"model.layers.0.self_attn.{part}_proj"] = (32 if part in "kv" else 64, 64)
    for part in ("gate", "up", "down"):
        shapes[f"model.layers.0.mlp.{part}_proj"] = (64, 64)
    for part in ("input", "post_attention"):
        shapes[f"model.layers.0.{part}_layernorm"] = (64,)
    rng = np.random.default_rng(0)
    return {
        f"{name}.weight": rng.normal(size=shape).astype("<f4") for name, shape in shapes.items()
    }


def safetensors(weights):
    header, body = {}, b""
    for name, values in weights.items():
        data = (values.view("<u4") >> 16).astype("<u2").tobytes()
        span = [len(body), len(body) + len(data)]
        header[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": span}
        body += data
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + body


@pytest.fixture(scope="session")
def weights():
    return tiny_weights(vocabulary=98)


@pytest.fixture(scope="session")
def source_files(weights):
    tokens = ["<|im_end|>", "Ġ", "Ċ", "hi", *map(chr, range(33, 127))]
    documents = {
        "config.json": {
            "model_type": "llama",
            "hidden_size": 64,
            "intermediate_size": 64,
            "num_hidden_layers": 1,
            "num_attention_heads": 2,
            "num_key_value_heads": 1,
            "max_position_embeddings": 2048,
            "rms_norm_eps": 1e-5,
            "vocab_size": len(tokens),
            "bos_token_id": 0,
            "eos_token_id": 0,
        },
        "tokenizer.json": {
            "pre_tokenizer": {"type": "ByteLevel"},
            "added_tokens": [{"id": 0, "content": tokens[0], "special": True}],
            "model": {
                "type": "BPE",
                "vocab": {token: index for index, token in enumerate(tokens)},
                "merges": ["h i"],
            },
        },
        "tokenizer_config.json": {
            "chat_template": "{% for m in messages %}{{ m['content'] }}<|im_end|>{% endfor %}"
        },
    }
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    return files | {"model.safetensors": safetensors(weights)}


@pytest.fixture(scope="session")
def tiny_gguf(source_files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("模型 folder")
    for name, data in source_files.items():
        (folder / name).write_bytes(data)
    convert(folder, folder / "tiny.gguf", "Q8_0", lambda share: None)
    return folder / "tiny.gguf"


class HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append(f"{self.command} {path}")
        repo, _, name = path.removeprefix("/api/models")[1:].partition(f"/resolve/{COMMIT}/")
        if repo not in hub.repos:
            return self.send_error(hub.refusal)
        files = hub.repos[repo]
        listing = {"id": repo, "sha": COMMIT, "siblings": [{"rfilename": f} for f in files]}
        data = files[name] if name else json.dumps(listing).encode()
        etag, start = hashlib.sha256(data).hexdigest(), self.headers.get("Range", "")[6:-1]
        hub.ranges += [int(start)] if start else []
        data = data[int(start or 0) :]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", hub.claimed_sizes.get(name, len(data)))
        self.send_header("ETag", etag)
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data[: len(data) // 2])
            if name == "model.safetensors":
                hub.mid_download.set()
                hub.carry_on.wait()
            self.wfile.write(data[len(data) // 2 :])
        return None

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.repos, server.claimed_sizes, server.requests, server.refusal = {}, {}, [], 403
        server.ranges = []
        server.mid_download, server.carry_on = threading.Event(), threading.Event()
        server.carry_on.set()
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.carry_on.set()
        server.shutdown()


@pytest.fixture
def launch(hub, tmp_path):
    """Start a model in a new process, since the hub client reads HF_ENDPOINT on import."""
    environment = {name: value for name, value in os.environ.items() if name[:3] != "HF_"} | {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path / "hf"),
        "CALLWRIGHT_HOME": str(tmp_path),
        "no_proxy": "127.0.0.1",
    }
    processes = []

    def launch(spec, program=START):
        command = [sys.executable, "-W", "error::ResourceWarning", "-c", program, str(spec)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        processes.append(subprocess.Popen(command, env=environment, text=True, **pipes))
        return processes[-1]

    yield launch
    for process in processes:
        with process:
            process.kill()
