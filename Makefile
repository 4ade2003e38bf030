PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PROTOS = $(shell find protos -name '*.proto' | sort)

.PHONY: demo test test-full lint protos

demo: $(READY)
	@$(BIN)/poque demo --install-redis

test: $(READY)
	@$(BIN)/poque redis --install-redis
	$(BIN)/pytest

test-full: $(READY)
	@$(BIN)/poque redis --install-redis
	$(BIN)/pytest --full

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/python tools/protos.py --check

protos: $(READY)
	$(BIN)/python tools/protos.py

$(READY):
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
