# Paths are relative to the repository's root, whose compose.yaml includes this file.

x-locked: &locked
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local }

x-service: &service
  <<: *locked
  user: "10001"
  init: true
  restart: unless-stopped
  depends_on:
    provision: { condition: service_completed_successfully }

x-told: &told
  SIGNALFORGE_CONFIG: /srv/config/signalforge.toml
  SIGNALFORGE_SECRETS: /run/secrets
  TZ: ${TZ:-UTC}

x-model-keys: &model-keys
  ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
  OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  MODEL_API_KEY: ${MODEL_API_KEY:-}

x-probe: &probe
  interval: 30s
  timeout: 10s
  retries: 3
  start_period: 60s

x-admin: &admin
  <<: *locked
  user: "10001"
  build: { context: ., dockerfile: deploy/Dockerfile, args: { SERVICE: cli } }
  environment: &admin-told
    SIGNALFORGE_HOME: /srv/state
    SIGNALFORGE_CONFIG: /srv/config/signalforge.toml
    SIGNALFORGE_COMPOSE_POSTGRES: postgresql://postgres:5432/signalforge
    SIGNALFORGE_COMPOSE_NATS: nats://nats:4222
    TZ: ${TZ:-UTC}

services:
  prepare:
    <<: *admin
    command: [python, -m, signalforge.compose, prepare, /project, /srv/secrets]
    # Your files may be readable only by you. It reads them as root, and then becomes user 10001.
    user: "0"
    cap_add: [DAC_OVERRIDE, SETGID, SETUID]
    network_mode: none
    volumes:
      - .:/project:ro
      - state:/srv/state
      - config:/srv/config
      - nats:/srv/nats # only so that the new volume gets an owner
      - secrets-postgres:/srv/secrets/postgres
      - secrets-nats:/srv/secrets/nats
      - secrets-collector:/srv/secrets/collector
      - secrets-curator:/srv/secrets/curator
      - secrets-editor:/srv/secrets/editor
      - secrets-validator:/srv/secrets/validator
      - secrets-reader:/srv/secrets/reader
      - secrets-notifier:/srv/secrets/notifier
      - secrets-owner:/srv/secrets/owner

  postgres:
    <<: *locked
    image: pgvector/pgvector:0.8.1-pg18-bookworm
    user: postgres
    restart: unless-stopped
    command: [postgres, -c, max_connections=150]
    environment:
      POSTGRES_USER: signalforge_admin
      POSTGRES_DB: signalforge
      POSTGRES_PASSWORD_FILE: /run/secrets/password
      POSTGRES_INITDB_ARGS: --auth=scram-sha-256
    shm_size: 256m
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    volumes: ["postgres:/var/lib/postgresql", "secrets-postgres:/run/secrets:ro"]
    networks: [inside]
    depends_on:
      prepare: { condition: service_completed_successfully }
    healthcheck:
      # Over TCP, which is off while the image initialises the database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=signalforge_admin, --dbname=signalforge]
      interval: 5s
      retries: 30

  nats:
    <<: *locked
    image: nats:2.10.27-alpine3.21
    user: "10001"
    restart: unless-stopped
    command: [nats-server, --config, /etc/nats/secrets/nats.conf]
    volumes: ["secrets-nats:/etc/nats/secrets:ro", "nats:/data"]
    networks: [inside]
    depends_on:
      prepare: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
      interval: 5s
      retries: 30

  provision:
    <<: *admin
    command: [python, -m, signalforge.compose, provision]
    volumes: ["state:/srv/state", "config:/srv/config:ro"]
    networks: [inside]
    depends_on:
      postgres: { condition: service_healthy }
      nats: { condition: service_healthy }

  collector:
    <<: *service
    build: { context: ., dockerfile: deploy/Dockerfile, args: { SERVICE: collector } }
    command: [python, -m, signalforge_collector]
    environment:
      <<: *told
      IMAP_PASSWORD: ${IMAP_PASSWORD:-}
      MINIFLUX_API_KEY: ${MINIFLUX_API_KEY:-}
      GITHUB_TOKEN: ${GITHUB_TOKEN:-}
      SEMANTIC_SCHOLAR_API_KEY: ${SEMANTIC_SCHOLAR_API_KEY:-}
      REDDIT_CLIENT_ID: ${REDDIT_CLIENT_ID:-}
      REDDIT_CLIENT_SECRET: ${REDDIT_CLIENT_SECRET:-}
      YOUTUBE_API_KEY: ${YOUTUBE_API_KEY:-}
      SEC_USER_AGENT: ${SEC_USER_AGENT:-}
      FRED_API_KEY: ${FRED_API_KEY:-}
      COINGECKO_API_KEY: ${COINGECKO_API_KEY:-}
      TAVILY_API_KEY: ${TAVILY_API_KEY:-}
      EXA_API_KEY: ${EXA_API_KEY:-}
    # It writes the sources and interests that the owner sets in the page.
    volumes: ["config:/srv/config", "secrets-collector:/run/secrets:ro"]
    networks: [inside, outside]
    healthcheck:
      <<: *probe
      test: [CMD, python, -m, signalforge_shared.health, collector]

  curator:
    <<: *service
    build: { context: ., dockerfile: deploy/Dockerfile, args: { SERVICE: curator } }
    command: [python, -m, signalforge_curator]
    environment:
      <<: [*told, *model-keys]
      SIGNALFORGE_CACHE: /srv/cache
    volumes: ["config:/srv/config:ro", "secrets-curator:/run/secrets:ro", "cache:/srv/cache"]
    networks: [inside, outside]
    healthcheck:
      <<: *probe
      test: [CMD, python, -m, signalforge_shared.health, curator]

  editor:
    <<: *service
    build: { context: ., dockerfile: deploy/Dockerfile, args: { SERVICE: editor } }
    command: [python, -m, signalforge_editor]
    environment:
      <<: [*told, *model-keys]
    volumes: ["config:/srv/config:ro", "secrets-editor:/run/secrets:ro"]
    networks: [inside, outside]
    healthcheck:
      <<: *probe
      test: [CMD, python, -m, signalforge_shared.health, editor]

  validator:
    <<: *service
    build: { context: ., dockerfile: deploy/Dockerfile, args: { SERVICE: validator } }
    command: [python, -m, signalforge_validator]
    environment:
      <<: *told
    volumes: ["config:/srv/config:ro", "secrets-validator:/run/secrets:ro"]
    networks: [inside]
    healthcheck:
      <<: *probe
      test: [CMD, python, -m, signalforge_shared.health, validator]

  reader:
    <<: *service
    build: { context: ., dockerfile: deploy/Dockerfile, args: { SERVICE: reader } }
    command: [python, -m, signalforge_reader]
    environment:
      <<: *told
      SIGNALFORGE_READER_HOST: 0.0.0.0
      SIGNALFORGE_READER_PORT: "8420"
      SIGNALFORGE_READER_BEHIND_LOOPBACK: "true"
      SIGNALFORGE_OWNER_PORT: ${SIGNALFORGE_OWNER_PORT:-8421}
    volumes: ["config:/srv/config:ro", "secrets-reader:/run/secrets:ro"]
    networks: [inside, outside]
    ports: ["127.0.0.1:${SIGNALFORGE_PORT:-8420}:8420"]
    healthcheck:
      <<: *probe
      test: [CMD, python, -c, "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"SIGNALFORGE_READER_PORT\"]}/healthz')"]

  owner:
    <<: *service
    build: { context: ., dockerfile: deploy/Dockerfile, args: { SERVICE: owner } }
    command: [python, -m, signalforge_owner]
    environment:
      <<: *told
      SIGNALFORGE_OWNER_HOST: 0.0.0.0
      SIGNALFORGE_OWNER_PORT: "8421"
      SIGNALFORGE_READER_PORT: ${SIGNALFORGE_PORT:-8420}
    volumes: ["config:/srv/config:ro", "secrets-owner:/run/secrets:ro"]
    networks: [inside, outside]
    ports: ["127.0.0.1:${SIGNALFORGE_OWNER_PORT:-8421}:8421"]
    healthcheck:
      <<: *probe
      test: [CMD, python, -c, "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"SIGNALFORGE_OWNER_PORT\"]}/healthz')"]

  notifier:
    <<: *service
    profiles: [notify]
    build: { context: ., dockerfile: deploy/Dockerfile, args: { SERVICE: notifier } }
    command: [python, -m, signalforge_notifier]
    environment:
      <<: *told
      SIGNALFORGE_READER_PORT: ${SIGNALFORGE_PORT:-8420}
      SMTP_PASSWORD: ${SMTP_PASSWORD:-}
      WEBHOOK_SECRET: ${WEBHOOK_SECRET:-}
      SLACK_WEBHOOK_URL: ${SLACK_WEBHOOK_URL:-}
      DISCORD_WEBHOOK_URL: ${DISCORD_WEBHOOK_URL:-}
      TELEGRAM_BOT_TOKEN: ${TELEGRAM_BOT_TOKEN:-}
      NTFY_TOPIC: ${NTFY_TOPIC:-}
      NTFY_TOKEN: ${NTFY_TOKEN:-}
      APPRISE_URL: ${APPRISE_URL:-}
    volumes: ["config:/srv/config:ro", "secrets-notifier:/run/secrets:ro"]
    networks: [inside, outside]
    healthcheck:
      <<: *probe
      test: [CMD, python, -m, signalforge_shared.health, notifier]

  # docker compose run --rm cli status
  cli:
    <<: *admin
    profiles: [cli]
    entrypoint: [signalforge]
    working_dir: /project
    env_file: [{ path: .env, required: false }] # for `doctor` and `notify test`
    environment:
      <<: *admin-told
      SIGNALFORGE_CACHE: /srv/cache
    volumes: [".:/project:ro", "state:/srv/state", "config:/srv/config", "cache:/srv/cache"]
    networks: [inside, outside]
    depends_on:
      provision: { condition: service_completed_successfully }

networks:
  inside: { internal: true }
  outside:

volumes:
  postgres:
  nats:
  state:
  config:
  cache:
  secrets-postgres:
  secrets-nats:
  secrets-collector:
  secrets-curator:
  secrets-editor:
  secrets-validator:
  secrets-reader:
  secrets-notifier:
  secrets-owner:
