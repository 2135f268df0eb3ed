PYTHON ?= python3
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
DEMO := .venv-demo/$(BIN)
DEV := .venv/$(BIN)

.PHONY: demo test lint benchmark

demo: .venv-demo/installed
	$(DEMO)/rolecall label examples/news.txt

test: .venv/installed
	$(DEV)/python -m pytest

lint: .venv/installed
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy

# ARCHIVES is a folder of the corpora's archives. Without it they are downloaded.
benchmark: .venv/installed
	$(DEV)/python benchmarks/labelling.py $(if $(ARCHIVES),--archives "$(ARCHIVES)")

.venv-demo/installed: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	$(DEMO)/python -m pip install --quiet --editable .
	touch $@

# The pin is for development alone. The package itself gives lower bounds only.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(DEV)/python -m pip install --quiet torch==2.13.0 --editable ".[train,dev]"
	touch $@
