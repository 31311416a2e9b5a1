PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check

demo: .venv/base-installed
	$(BIN)/kbcurate demo

test: .venv/dev-installed
	$(BIN)/pytest --numprocesses auto

check: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/base-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv
