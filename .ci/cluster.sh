#!/usr/bin/env bash
# Installs what the `cluster` tests need under .cache/external/.
set -euo pipefail

root="$(cd "$(dirname "$0")/.." && pwd)/.cache/external"

# install FOLDER PACKAGES...: a second run does nothing.
install() {
    local folder="$1"
    shift
    if [[ -f "$folder/.pins" && "$(<"$folder/.pins")" == "$folder $*" ]]; then return; fi
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels -c conda-forge "$@"
    echo "$folder $*" >"$folder/.pins"
}

mkdir -p "$root"
command -v temporal >/dev/null || install "$root/temporal" temporalio-cli
# The machine's own Postgres would seldom have pgvector.
if [[ $EUID != 0 ]] || setpriv --reuid 65534 --regid 65534 --clear-groups test -x "$root"; then
    install "$root/postgres" postgresql pgvector
else # Under root, Postgres runs as nobody, who cannot reach this checkout.
    install /var/cache/callwright-postgres postgresql pgvector
    ln -sfn /var/cache/callwright-postgres "$root/postgres"
fi
