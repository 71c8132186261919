PYTHON ?= python3
BIN := .venv/bin

.PHONY: run serve test quick lint bench evaluate fit pins

run: .venv/.run
	@$(BIN)/frostline

serve: .venv/.run
	@$(BIN)/frostline serve

# A file's tests share fixtures and stay in one process. Each process loads its own models; ARGS=-n0 uses one.
PYTEST := $(BIN)/pytest -n 2 --dist loadfile

test: .venv/.dev
	$(PYTEST) $(ARGS)

quick: .venv/.dev
	$(PYTEST) -q --quick $(ARGS)

lint: .venv/.dev node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q --noconftest tests/test_imports.py
	npm run --silent lint

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

evaluate: .venv/.dev
	$(BIN)/python -m evaluation $(ARGS)

# Rewrites the fitted weights under engine/ from the data under evaluation/. The adapters take most of an hour.
fit: .venv/.fit
	set -e; for script in evaluation/*/fit.py; do $(BIN)/python -m $$(dirname $$script | tr / .).fit; done

# Rewrites the pinned versions after a change to pyproject.toml. Needs uv.
pins:
	uv pip compile -q --universal --extra broker --extra bench --extra dev --python-version 3.11 --no-header --no-annotate \
		pyproject.toml -o deploy/constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Frostline needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

EXTRAS_dev := [broker,dev]
EXTRAS_fit := [broker,dev,fit]
EXTRAS_bench := [broker,dev,bench]

.venv/.run .venv/.dev .venv/.fit .venv/.bench: .venv/.%: pyproject.toml deploy/constraints.txt | $(BIN)/pip
	@echo "Installing into .venv. This takes a minute or two, once."
	@$(BIN)/pip install --quiet --disable-pip-version-check -c deploy/constraints.txt -e '.$(EXTRAS_$*)'
	@touch $@

# Tools that check the web page's scripts. Needs Node.js.
node_modules/.installed: package.json
	npm install --silent --no-package-lock --ignore-scripts
	@touch $@
