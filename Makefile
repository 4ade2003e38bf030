PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PEERS := .venv/.peers
TRAINING := .venv/.training
# Two files at a time, since most tests leave a core idle.
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
ESLINT := tools/eslint/node_modules/.bin/eslint
# Every test starts real processes, which start several times faster with their bytecode cached.
unexport PYTHONDONTWRITEBYTECODE
export GRPC_VERBOSITY ?= ERROR

.PHONY: demo saloon test test-full test-long lint lint-js protos promise bench ladder tables luck solved fair-play census redis

demo: $(READY)
	@$(BIN)/poque demo --install-redis

saloon: $(READY)
	@$(BIN)/poque saloon --install-redis

test: redis
	$(PYTEST)

test-full: redis lint-js
	$(PYTEST) --full

test-long: redis
	$(PYTEST) --long

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/buf breaking --against protos/promised.binpb
	$(BIN)/python tools/protos.py --check

# Apart from `lint`, since it needs Node.
lint-js: $(ESLINT)
	$(ESLINT) --config tools/eslint/eslint.config.js --max-warnings 0 .

protos: $(READY)
	$(BIN)/python tools/protos.py

promise: lint
	$(BIN)/buf build --exclude-source-info --output protos/promised.binpb

bench: redis $(PEERS)
	$(BIN)/python -m bench $(ROWS)

ladder: $(READY)
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m tools.ladder $(PARTS)

tables: $(TRAINING)
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m tools.training

luck: $(READY)
	OPENBLAS_NUM_THREADS=1 $(BIN)/python tools/luck.py

solved: $(READY)
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m tools.equilibrium

fair-play: $(READY)
	OPENBLAS_NUM_THREADS=1 $(BIN)/python tools/fair_play.py

census: $(READY)
	$(BIN)/python tools/census.py

redis: $(READY)
	@$(BIN)/poque redis --install-redis >/dev/null

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit("poque needs Python 3.11 or later: set PYTHON." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@

$(PEERS): $(READY)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,bench]'
	@touch $@

$(TRAINING): $(READY)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,training]'
	@touch $@

$(ESLINT): tools/eslint/package-lock.json
	npm ci --prefix tools/eslint --ignore-scripts --no-audit --no-fund
	@touch $@

include deploy/deploy.mk
