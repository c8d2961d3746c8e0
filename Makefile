PYTHON ?= python3
BIN := .venv/bin
# torch is held to the release that the tests were run with.
INSTALL := $(BIN)/python -m pip install --quiet torch==2.13.0 --editable

.PHONY: demo test lint

demo: .venv/has-xlabsa
	$(BIN)/python resources/demo.py

test: .venv/has-dev-tools
	$(BIN)/python -m pytest

lint: .venv/has-dev-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-xlabsa: pyproject.toml | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/has-dev-tools: pyproject.toml | $(BIN)/python
	$(INSTALL) ".[dev]"
	touch $@
