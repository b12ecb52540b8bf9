#!/usr/bin/env bash
# Installs the real qwen-agent, which tests/compat compares ours with. A second run does nothing.
set -euo pipefail

checkout="$(cd "$(dirname "$0")/.." && pwd)"
folder="$checkout/.cache/external/qwen"
pins="$checkout/tests/compat/qwen-requirements.txt"

if cmp --silent "$pins" "$folder/.pins" && [[ -x "$folder/bin/python" ]]; then exit; fi
uv venv --quiet --clear --python "$(command -v python)" "$folder"
uv pip install --quiet --python "$folder" --no-deps -r "$pins"
cp "$pins" "$folder/.pins"
