#!/usr/bin/env bash
# Installs the wheel, and then the git repository, outside the checkout, and runs the real model.
set -euo pipefail

checkout="$(cd "$(dirname "$0")/.." && pwd)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CALLWRIGHT_JOURNAL="$scratch/journal.db"

uv build --quiet --wheel --out-dir dist "$checkout"
for source in "file://$(echo "$scratch"/dist/*.whl)" "git+file://$checkout"; do
    uv venv --quiet --clear --python "$(command -v python)" env
    uv pip install --quiet --python env -c "$checkout/requirements-dev.txt" "callwright[local] @ $source"
    env/bin/callwright run --model local --tools calculator "What is 48317 times 2903?" | tee answer
    tr -d , <answer | grep -q 140264251
done
