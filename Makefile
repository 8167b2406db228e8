PYTHON ?= python3
BIN := .venv/bin
# Compiling every module first would double the wait. Python compiles those that it uses.
INSTALL := $(BIN)/python -m pip install --quiet --no-compile

.PHONY: run test quick check lock

run: .venv/installed
	$(BIN)/evenhand

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal

quick: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow"

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock: .venv/installed-dev
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.txt

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) --constraint requirements.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --requirement requirements.txt
	touch $@
