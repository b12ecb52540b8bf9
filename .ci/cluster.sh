#!/usr/bin/env bash
# Installs what the `cluster` tests need, and this machine lacks, under .cache/external/.
set -euo pipefail

root="$(cd "$(dirname "$0")/.." && pwd)/.cache/external"

# install FOLDER PACKAGE: a second run does nothing.
install() {
    local folder="$root/$1"
    if [[ -f "$folder/.pins" && "$(<"$folder/.pins")" == "$folder $2" ]]; then return; fi
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels -c conda-forge "$2"
    echo "$folder $2" >"$folder/.pins"
}

mkdir -p "$root"
command -v temporal >/dev/null || install temporal temporalio-cli
command -v initdb >/dev/null || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null ||
    install postgres postgresql
