#!/usr/bin/env bash
# Installs three real OpenAPI documents, and the Jupyter server that one of them describes, under
# .cache/external/openapi. It needs uv, and the Node of node.sh. A second run does nothing.
set -euo pipefail

root="$(cd "$(dirname "$0")/.." && pwd)/.cache/external"
folder="$root/openapi"
github=@octokit/openapi@24.0.0
airflow=apache-airflow-core==3.4.1
jupyter=jupyter-server==2.21.3
pins="$folder $github $airflow $jupyter"

if [[ -f "$folder/.pins" && "$(<"$folder/.pins")" == "$pins" ]]; then exit; fi
rm -rf "$folder"
mkdir -p "$folder/downloads"
cd "$folder/downloads"

# The package holds hundreds of megabytes of other editions, so only one file is unpacked.
{
    archive="$(PATH="$root/node/bin:$PATH" npm pack --silent "$github")"
    tar -xzOf "$archive" --occurrence package/generated/api.github.com.json >../github.json
} &
node_side=$!
uv venv --quiet --python "$(command -v python)" "$folder/jupyter"
uv pip install --quiet --python "$folder/jupyter" "$jupyter"
uv pip install --quiet --python "$folder/jupyter" --target . --no-deps "$airflow"
cp airflow/api_fastapi/core_api/openapi/v2-rest-api-generated.yaml ../airflow.yaml
cp ../jupyter/lib/*/site-packages/jupyter_server/services/api/api.yaml ../jupyter.yaml
wait "$node_side"

cd ..
rm -rf downloads
echo "$pins" >.pins
