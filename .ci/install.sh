#!/usr/bin/env bash
# Installs the wheel, and then the git repository on the newest Python, outside the checkout, and
# runs the real model with each.
set -euo pipefail

checkout="$(cd "$(dirname "$0")/.." && pwd)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CALLWRIGHT_JOURNAL="$scratch/journal.db"

uv build --quiet --wheel --out-dir dist "$checkout"
micromamba create --quiet --yes --prefix "$scratch/newest" --override-channels -c conda-forge \
    python=3.15

install_and_run() {
    local python="$1" source="$2"
    uv venv --quiet --clear --python "$python" env
    uv pip install --quiet --python env -c "$checkout/requirements-dev.txt" "callwright[local] @ $source"
    env/bin/callwright run --model local "Name the capital of France, in one word." | tee answer
    grep -q Paris answer
}

install_and_run "$(command -v python)" "file://$(echo "$scratch"/dist/*.whl)"
install_and_run "$scratch/newest/bin/python" "git+file://$checkout"
