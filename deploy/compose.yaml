# Put TELEGRAM_BOT_TOKEN and any FROSTLINE_ variables in deploy/.env, then:
#   docker compose -f deploy/compose.yaml up -d
name: frostline

services:
  frostline:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file:
      - path: .env
        required: false
    ports:
      - 127.0.0.1:8080:8080
    extra_hosts:
      # A model server on this machine is http://host.docker.internal:PORT, since localhost is the container.
      - host.docker.internal:host-gateway
    volumes:
      - data:/data
      - cache:/cache # The best writer is fetched only if this has 15 GB free.
    tmpfs:
      - /tmp
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    mem_limit: 8g # With less, `models.writer: auto` takes a smaller writer or none.
    restart: unless-stopped
    stop_grace_period: 45s
    logging:
      driver: local # Rotates its files, which the default driver does not.

volumes:
  data:
  cache:
