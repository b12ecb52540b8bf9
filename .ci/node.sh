#!/usr/bin/env bash
# Installs what the `external` MCP, page and AG-UI tests need under .cache/external/.
# A second run does nothing.
set -euo pipefail

root="$(cd "$(dirname "$0")/.." && pwd)/.cache/external"
node=nodejs=22 # the conformance suite crashes on Node 20
packages=(
    @modelcontextprotocol/server-everything@2026.8.31
    @modelcontextprotocol/server-filesystem@2026.8.31
    @modelcontextprotocol/conformance@0.2.0-alpha.12
)
old_sdk=mcp==1.30.0
axe=axe-core@4.14.1
ag_ui=@ag-ui/client@1.0.5

# once FOLDER FUNCTION PINS...: build FOLDER afresh unless it was finished with these pins.
once() {
    local folder="$root/$1" build="$2"
    shift 2
    if [[ -f "$folder/.pins" && "$(<"$folder/.pins")" == "$folder $*" ]]; then return; fi
    rm -rf "$folder"
    "$build" "$folder" "$@"
    echo "$folder $*" >"$folder/.pins"
}

install_node() { micromamba create --quiet --yes --prefix "$1" --override-channels -c conda-forge "$2"; }

install_packages() {
    PATH="$root/node/bin:$PATH" npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$@"
}

install_old_sdk() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check --no-compile "$2"
}

mkdir -p "$root"
once mcp1 install_old_sdk "$old_sdk" &
python_side=$!
once node install_node "$node"
once npm install_packages "${packages[@]}"
once axe install_packages "$axe"
once ag-ui install_packages "$ag_ui"
wait "$python_side"
