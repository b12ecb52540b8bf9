"""The local model's server, for benchmarks that give one server to several clients."""

import os
import secrets
import sys
from contextlib import contextmanager
from multiprocessing import Pipe, Process
from typing import NamedTuple

from callwright.models.local import llama_server, store

SMOLLM3 = "HuggingFaceTB/SmolLM3-3B"
# SmolLM3's template lists the tools, but drops calls from the history. llama.cpp then leaves the
# calls that the model writes as text. This puts them back, in the form that the template asks for.
_DROPS_CALLS = '{{- content.lstrip("\\n") + "<|im_end|>\\n" -}}'
_KEEPS_CALLS = r"""{{- content.lstrip("\n") -}}
{%- for call in message.tool_calls or [] -%}
    {{- ("" if loop.first else "\n") + '<tool_call>\n{"name": "' + call.function.name -}}
    {{- '", "arguments": ' + call.function.arguments | tojson + "}\n</tool_call>" -}}
{%- endfor -%}
{{- "<|im_end|>\n" -}}"""


class Server(NamedTuple):
    name: str
    url: str
    key: str


def _tool_aware_template(path):
    import gguf

    own = gguf.GGUFReader(path).fields["tokenizer.chat_template"].contents()
    if _DROPS_CALLS not in own:
        sys.exit("Only SmolLM3's template can be made tool-aware.")
    return own.replace(_DROPS_CALLS, _KEEPS_CALLS)


def _serve(name, path, key, tool_aware, pipe):
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    import xllamacpp

    settings = llama_server._configure(xllamacpp.CommonParams(), name, str(path), key)
    settings.chat_template = _tool_aware_template(path) if tool_aware else ""
    # As `local` asks for in each request. Not every client can.
    settings.default_template_kwargs = {"enable_thinking": "false"}
    server = xllamacpp.Server(settings)
    pipe.send(server.listening_address)
    pipe.recv()


@contextmanager
def serving(model=SMOLLM3, *, tool_aware=False):
    name, path = store.obtain(model)
    key, (here, there) = secrets.token_hex(), Pipe()
    process = Process(target=_serve, args=(name, path, key, tool_aware, there), daemon=True)
    process.start()
    there.close()
    try:
        yield Server(name, f"{here.recv()}/v1", key)
    finally:
        process.kill()
