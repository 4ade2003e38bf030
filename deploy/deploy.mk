# Running the platform under Docker Compose, and testing it against faults. See docs/operations.md.
COMPOSE ?= docker compose --file deploy/compose.yaml $(if $(POQUE_TLS_KEY),--file deploy/compose.tls.yaml)
OPERATOR = $(COMPOSE) run --rm --no-TTY
# What the check of Redis's log found, among Redis's own lines.
REDIS_SAID = $(COMPOSE) logs --since 10m --no-log-prefix redis 2>&1 | grep '^poque: ' | tail -n 1
# Such as SCALE="table=4 bots=2".
SCALE ?=

.PHONY: up down token status backup restore salvage test-compose chaos recovery

up:
	$(COMPOSE) build
	$(COMPOSE) up --detach --wait $(addprefix --scale ,$(SCALE)) || { $(REDIS_SAID); exit 1; }
	@$(REDIS_SAID); $(OPERATOR) operator status || true
	@echo "poque is up. 'make token' prints the director's token, and 'make down' stops it."

down:
	$(COMPOSE) down

token:
	@$(OPERATOR) --entrypoint cat operator /credentials/director.token

status:
	@$(OPERATOR) operator status

backup:
	$(if $(FILE),,$(error Say where to save it: make backup FILE=poque.backup))
	@umask 077; $(OPERATOR) operator backup - >"$(FILE).part" && mv "$(FILE).part" "$(FILE)" \
		|| { rm -f "$(FILE).part"; exit 1; }

restore:
	$(if $(FILE),,$(error Say what to load: make restore FILE=poque.backup))
	$(COMPOSE) build
	$(COMPOSE) up --detach --wait --no-recreate redis
	@$(OPERATOR) operator restore - <"$(FILE)"

# With FILE=poque.backup, hands that are lost are taken from that backup.
salvage:
	$(COMPOSE) build
	$(COMPOSE) down
	@$(OPERATOR) --entrypoint sh redis /run/poque/redis-log.sh salvage /data /data/redis-lengths redis-server
	$(COMPOSE) up --detach --wait redis
	@$(OPERATOR) operator salvage $(if $(FILE),--backup - <"$(FILE)")

test-compose: $(READY)
	$(BIN)/pytest --compose tests/compose

chaos: $(READY)
	$(BIN)/python -m tests.chaos.storm

recovery: $(READY)
	$(BIN)/python -m tests.chaos.recovery
