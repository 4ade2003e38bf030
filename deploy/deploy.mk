# Running the platform under Docker Compose, and testing it against faults. See docs/operations.md and failures.md.
# DOMAIN counts only on the command line, since other programs put that name in the environment.
DOMAIN := $(POQUE_DOMAIN)
override POQUE_DOMAIN := $(DOMAIN)
CADDYFILE_SUM := $(shell cksum <deploy/Caddyfile)
export POQUE_DOMAIN CADDYFILE_SUM
OVERLAY = $(if $(DOMAIN),public,$(if $(POQUE_TLS_KEY),tls))
COMPOSE ?= docker compose --file deploy/compose.yaml $(OVERLAY:%=--file deploy/compose.%.yaml)
# Without DOMAIN, Compose takes a running Caddy for an orphan.
OPERATOR = COMPOSE_IGNORE_ORPHANS=1 $(COMPOSE) run --rm --no-TTY
# What the check of Redis's log found, among Redis's own lines.
REDIS_SAID = $(COMPOSE) logs --since 10m --no-log-prefix redis 2>&1 | grep '^poque: ' | tail -n 1
# An authority takes some seconds to issue the first.
AWAIT_CERTIFICATE = for try in 1 2 3 4 5 6 7 8 9 10; do \
	$(OPERATOR) operator status 2>&1 | grep -q 'has no certificate' || break; sleep 3; done
# Where a browser on this host finds the web app. For another address: make link WEB=http://192.168.1.20:8895
WEB_HOST = $(or $(filter-out 0.0.0.0,$(POQUE_HOST)),127.0.0.1):$(or $(POQUE_WEB_PORT),8895)
WEB = $(if $(DOMAIN),https://$(DOMAIN)$(addprefix :,$(POQUE_WEB_PORT)),http$(if $(POQUE_TLS_KEY),s)://$(WEB_HOST))
# Such as SCALE="table=4 bots=2".
SCALE ?=

.PHONY: up down token link authority status backup restore salvage test-compose chaos recovery

up:
	$(if $(and $(DOMAIN),$(POQUE_TLS_KEY)),$(error Caddy gets the certificate for a DOMAIN: unset POQUE_TLS_KEY))
	@case "$$POQUE_DOMAIN" in *[!A-Za-z0-9.-]*) \
		echo "DOMAIN is a name alone, such as poker.example.org." >&2; exit 2;; esac
	$(COMPOSE) build
	$(COMPOSE) up --detach --wait --remove-orphans $(addprefix --scale ,$(SCALE)) || { $(REDIS_SAID); exit 1; }
	@$(if $(DOMAIN),$(AWAIT_CERTIFICATE))
	@$(REDIS_SAID); $(OPERATOR) operator status || true
	@echo "poque is up$(if $(DOMAIN), at https://$(DOMAIN)$(addprefix :,$(POQUE_WEB_PORT))). 'make link' prints a link that signs the director in, 'make token' their token, and 'make down' stops it."

down:
	$(COMPOSE) down --remove-orphans

token:
	@$(OPERATOR) --entrypoint cat operator /credentials/director.token

link:
	@token=$$($(OPERATOR) --entrypoint cat operator /credentials/director.token) && echo "$(WEB)/#token=$$token&club"

authority:
	$(if $(DOMAIN),,$(error Say whose it is: make authority DOMAIN=poker.internal))
	@$(COMPOSE) exec --no-TTY caddy cat /certificates/caddy/pki/authorities/local/root.crt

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
	$(COMPOSE) down --remove-orphans
	@$(OPERATOR) --entrypoint sh redis /run/poque/redis-log.sh salvage /data /data/redis-lengths redis-server
	$(COMPOSE) up --detach --wait redis
	@$(OPERATOR) operator salvage $(if $(FILE),--backup - <"$(FILE)")

test-compose: $(READY)
	$(BIN)/pytest --compose tests/compose

chaos: $(READY)
	$(BIN)/python -m tests.chaos.storm $(addprefix --faults ,$(FAULTS)) $(addprefix --kinds ,$(KINDS)) $(addprefix --seed ,$(SEED))

recovery: $(READY)
	$(BIN)/python -m tests.chaos.recovery
