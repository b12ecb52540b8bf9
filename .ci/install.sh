#!/usr/bin/env bash
# Installs the wheel, and then the git repository on the newest Python, outside the checkout. The
# first runs an example, and the second the real model.
set -euo pipefail

checkout="$(cd "$(dirname "$0")/.." && pwd)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CALLWRIGHT_JOURNAL="$scratch/journal.db"

uv build --quiet --wheel --out-dir dist "$checkout"
micromamba create --quiet --yes --prefix "$scratch/newest" --override-channels -c conda-forge \
    python=3.15

install() {
    local python="$1" source="$2"
    uv venv --quiet --clear --python "$python" env
    uv pip install --quiet --python env -c "$checkout/requirements-dev.txt" "callwright[local] @ $source"
}

install "$(command -v python)" "file://$(echo "$scratch"/dist/*.whl)"
env/bin/callwright --help >/dev/null
CALLWRIGHT_MODEL="" env/bin/python "$checkout"/examples/01_*.py | grep 579

install "$scratch/newest/bin/python" "git+file://$checkout"
env/bin/callwright run --model local "Name the capital of France, in one word." | tee answer
grep -q Paris answer
