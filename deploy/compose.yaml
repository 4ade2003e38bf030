# The whole platform on one host. docs/operations.md says how to run, scale and back it up.
name: poque

x-locked-down: &locked-down
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: ${POQUE_OPEN_FILES:-16384}
  logging:
    driver: json-file
    options: { max-size: 16m, max-file: "4" }

x-poque: &poque
  <<: *locked-down
  image: ${POQUE_IMAGE:-poque:local}
  pull_policy: never
  tmpfs: ["/tmp:size=64m"]
  mem_limit: 512m

x-settings: &settings
  POQUE_CREDENTIALS: /run/poque/credentials.json
  POQUE_REDIS_URL: redis://redis:6379
  POQUE_INTERNAL_HOST: 0.0.0.0
  POQUE_METRICS_PORT: "9895"
  POQUE_LOG_LEVEL: ${POQUE_LOG_LEVEL:-info}

x-service: &service
  <<: *poque
  entrypoint: [bash, /opt/poque/watchdog.sh, poque]
  environment: *settings
  restart: unless-stopped
  depends_on:
    credentials: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, bash, /opt/poque/ready.sh]
    interval: 3s
    timeout: 5s
    retries: 3
    start_period: 2m

services:
  credentials:
    <<: *poque
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        PYTHON_IMAGE: ${PYTHON_IMAGE:-python:3.12.12-slim-bookworm}
    entrypoint: [bash, /opt/poque/credentials.sh]
    network_mode: none
    volumes:
      - credentials:/credentials
      - redis-users:/handed/redis
      - gateway-credentials:/handed/gateway
      - tournament-credentials:/handed/tournament
      - table-credentials:/handed/table
      - dealer-credentials:/handed/dealer
      - evaluator-credentials:/handed/evaluator
      - archive-credentials:/handed/archive
      - bots-credentials:/handed/bots
      - operator-credentials:/handed/operator

  redis:
    <<: *locked-down
    image: ${REDIS_IMAGE:-redis:7.4.6-bookworm}
    user: redis
    # The second script checks the log first, and notes its length after a clean stop.
    entrypoint:
      [bash, /run/poque/watchdog.sh, --redis, "6379", sh, /run/poque/redis-log.sh, run, /data, /data/redis-lengths]
    command:
      - redis-server
      - --dir
      - /data
      - --aclfile
      - /run/poque/redis.acl
      # Its users have passwords, and its port is not published.
      - --protected-mode
      - "no"
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --save
      - ""
      - --maxclients
      - "10000"
      - --maxmemory
      - ${POQUE_REDIS_MAX_MEMORY:-2gb}
      - --maxmemory-policy
      - noeviction
    # Twice the data: rewriting the log forks, and a backup holds a copy.
    mem_limit: ${POQUE_REDIS_MEMORY_LIMIT:-4g}
    restart: unless-stopped
    depends_on:
      credentials: { condition: service_completed_successfully }
    healthcheck:
      # Redis answers LOADING until it has read its data.
      test: [CMD-SHELL, 'REDISCLI_AUTH=$$(cat /run/poque/ping.password) redis-cli --user ping ping | grep -qx PONG']
      interval: 2s
      timeout: 5s
      retries: 3
      start_period: 5m
    volumes: ["redis:/data", "redis-users:/run/poque:ro"]

  gateway:
    <<: *service
    command: [serve, gateway]
    environment:
      <<: *settings
      POQUE_HOST: 0.0.0.0
      POQUE_SIGN_UP: ${POQUE_SIGN_UP:-roster}
    ports:
      - ${POQUE_HOST:-127.0.0.1}:${POQUE_PORT:-7895}:7895
      - ${POQUE_HOST:-127.0.0.1}:${POQUE_WEB_PORT:-8895}:8895
    mem_limit: 2g
    volumes: ["gateway-credentials:/run/poque:ro"]

  tournament:
    <<: *service
    command: [serve, tournament]
    environment:
      <<: *settings
      POQUE_NOTICE_URLS: ${POQUE_NOTICE_URLS:-}
      POQUE_CHALLENGES: ${POQUE_CHALLENGES:-}
      POQUE_CHALLENGES_AN_ACCOUNT: ${POQUE_CHALLENGES_AN_ACCOUNT:-}
      POQUE_CHALLENGE_HANDS: ${POQUE_CHALLENGE_HANDS:-}
    mem_limit: 1g
    volumes: ["tournament-credentials:/run/poque:ro"]

  table:
    <<: *service
    command: [serve, table]
    scale: ${POQUE_TABLE_REPLICAS:-2}
    mem_limit: 1g
    volumes: ["table-credentials:/run/poque:ro"]

  dealer:
    <<: *service
    command: [serve, dealer]
    volumes: ["dealer-credentials:/run/poque:ro"]

  evaluator:
    <<: *service
    command: [serve, evaluator]
    mem_limit: 1g
    volumes: ["evaluator-credentials:/run/poque:ro"]

  archive:
    <<: *service
    command: [serve, archive]
    environment:
      <<: *settings
      POQUE_ARCHIVE: /archive/archive.sqlite
      POQUE_REDIS_FOLDER: /redis
    # Redis's volume is here only for its disk to be measured: no user but Redis's can open it.
    volumes: ["archive-credentials:/run/poque:ro", "archive:/archive", "redis:/redis:ro,nocopy"]

  bots:
    <<: *service
    command: [serve, bots]
    mem_limit: 1g
    volumes: ["bots-credentials:/run/poque:ro"]

  backups:
    <<: *poque
    command: [backup, --schedule, /backups]
    environment:
      POQUE_CREDENTIALS: /run/poque/credentials.json
      POQUE_REDIS_URL: redis://redis:6379
      POQUE_BACKUP_HOURS: ${POQUE_BACKUP_HOURS:-}
      POQUE_BACKUP_KEEP: ${POQUE_BACKUP_KEEP:-}
    mem_limit: ${POQUE_REDIS_MEMORY_LIMIT:-4g}
    restart: unless-stopped
    depends_on:
      credentials: { condition: service_completed_successfully }
      redis: { condition: service_healthy }
    volumes: ["operator-credentials:/run/poque:ro", "${POQUE_BACKUP_FOLDER:-backups}:/backups"]

  # Not a service: `docker compose run --rm operator status`, and likewise `backup`, `restore` and `salvage`.
  operator:
    <<: *poque
    profiles: [operator]
    environment:
      POQUE_CREDENTIALS: /credentials/operator.json
      POQUE_REDIS_URL: redis://redis:6379
      POQUE_ARCHIVE: /archive/archive.sqlite
    mem_limit: ${POQUE_REDIS_MEMORY_LIMIT:-4g}
    # A backup goes to standard output, and must not be copied into a log.
    logging: { driver: none }
    volumes: ["credentials:/credentials:ro", "archive:/archive"]

volumes:
  redis:
  archive:
  backups:
  credentials:
  redis-users:
  gateway-credentials:
  tournament-credentials:
  table-credentials:
  dealer-credentials:
  evaluator-credentials:
  archive-credentials:
  bots-credentials:
  operator-credentials:
