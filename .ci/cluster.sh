#!/usr/bin/env bash
# Installs what the `cluster` tests need, and this machine lacks, under .cache/external/.
set -euo pipefail

root="$(cd "$(dirname "$0")/.." && pwd)/.cache/external"

# install FOLDER PACKAGE: a second run does nothing.
install() {
    local folder="$1"
    if [[ -f "$folder/.pins" && "$(<"$folder/.pins")" == "$folder $2" ]]; then return; fi
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels -c conda-forge "$2"
    echo "$folder $2" >"$folder/.pins"
}

mkdir -p "$root"
command -v temporal >/dev/null || install "$root/temporal" temporalio-cli
if command -v initdb >/dev/null || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    exit
elif [[ $EUID != 0 ]] || setpriv --reuid 65534 --regid 65534 --clear-groups test -x "$root"; then
    install "$root/postgres" postgresql
else # Under root, Postgres runs as nobody, who cannot reach this checkout.
    install /var/cache/callwright-postgres postgresql
    ln -sfn /var/cache/callwright-postgres "$root/postgres"
fi
