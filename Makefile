PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/pytest -q

# The scripts under .ci and the tests find this environment's programs first.
export PATH := $(CURDIR)/$(BIN):$(PATH)
# Test workers already fill the cores.
export OPENBLAS_NUM_THREADS := 1
export ORT_INTRA_OP_NUM_THREADS := 1
# Container images often set this, and each program that a test starts would compile its code anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint test-model test-external test-cluster test-install docs reference pins

demo: .venv/.demo
	$(BIN)/callwright run --model local --tools examples/parcels.py "Where is the parcel of order A17?"

# One worker more than there are cores, since many tests wait.
test: .venv/.dev
	$(PYTEST) -n $$(($$(getconf _NPROCESSORS_ONLN) + 1)) --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-model: .venv/.dev
	$(PYTEST) -m real_model

test-external: .venv/.dev
	bash .ci/node.sh
	bash .ci/qwen.sh
	bash .ci/openapi.sh
	$(PYTEST) -m external -n auto --dist loadfile

test-cluster: .venv/.dev
	bash .ci/cluster.sh
	$(PYTEST) -m cluster -n auto --dist loadfile

test-install: .venv/.dev
	bash .ci/install.sh

docs: .venv/.dev
	$(BIN)/python -m docsite.build

reference: .venv/.dev
	$(BIN)/python -m docsite.reference

pins: .venv/.dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra all --group dev pyproject.toml -o requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Callwright needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml requirements-dev.txt | $(BIN)/python
	$(PIP) -c requirements-dev.txt -e ".[local]"
	touch $@

.venv/.dev: pyproject.toml requirements-dev.txt | $(BIN)/python
	$(PIP) --no-deps -r requirements-dev.txt -e .
	touch $@
