# A public server: Caddy gets a certificate for POQUE_DOMAIN, and shares the calls among the gateways.
services:
  credentials:
    # This gives the new volume to user 10001.
    volumes: ["caddy:/handed/caddy"]

  gateway:
    scale: 2
    ports: !reset []
    environment:
      POQUE_DOMAIN: ${POQUE_DOMAIN:?the domain name of this server}
      POQUE_PROXY: caddy:8443

  caddy:
    image: ${CADDY_IMAGE:-caddy:2.11.2-alpine}
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    user: "10001:10001"
    read_only: true
    cap_drop: [ALL]
    # The official image marks its program with this capability, and cannot start it without.
    cap_add: [NET_BIND_SERVICE]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: json-file
      options: { max-size: 16m, max-file: "4" }
    mem_limit: 1g
    ulimits:
      nofile: ${POQUE_OPEN_FILES:-16384}
    restart: unless-stopped
    depends_on:
      credentials: { condition: service_completed_successfully }
      gateway: { condition: service_started }
    environment:
      POQUE_DOMAIN: ${POQUE_DOMAIN}
      XDG_DATA_HOME: /certificates
      GOMEMLIMIT: 800MiB
    # A changed Caddyfile makes a new container.
    labels: { poque.caddyfile: "${CADDYFILE_SUM:-}" }
    ports:
      - ${POQUE_HOST:+${POQUE_HOST}:}${POQUE_HTTP_PORT:-80}:8080
      - ${POQUE_HOST:+${POQUE_HOST}:}${POQUE_WEB_PORT:-443}:8443
      # The same again, on the port that the SDK and the commands take for an address with none.
      - ${POQUE_HOST:+${POQUE_HOST}:}${POQUE_PORT:-7895}:8443
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/certificates"]

volumes:
  caddy:
