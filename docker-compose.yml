# The team server. docs/team-server.md explains the variables, which go in a .env file beside this one.
name: rtk-ledger

services:
  ledger:
    build: .
    image: rtk-ledger
    pull_policy: build
    command: serve --bind 0.0.0.0 --port 8484 --no-import --workers ${LEDGER_WORKERS:-1}
    environment:
      RTK_LEDGER_VIEWER_PASSWORD: ${RTK_LEDGER_VIEWER_PASSWORD:?choose the password that viewers sign in with}
      RTK_LEDGER_ALLOWED_HOSTS: ${RTK_LEDGER_ALLOWED_HOSTS:-}
      RTK_LEDGER_TZ: ${RTK_LEDGER_TZ:-UTC}
      RTK_LEDGER_ENCODING: ${RTK_LEDGER_ENCODING:-}
      RTK_LEDGER_NOTIFY: ${RTK_LEDGER_NOTIFY:-}
      # Not RTK_LEDGER_DB, which in your shell may name a file that the container does not have.
      RTK_LEDGER_DB: ${LEDGER_DB:-/data/ledger.db}
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
    ports:
      # Loopback, for a reverse proxy that adds TLS.
      - ${LEDGER_LISTEN:-127.0.0.1:8484}:8484
    volumes:
      - ledger:/data
    depends_on:
      postgres:
        condition: service_healthy
        required: false
    restart: unless-stopped
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    profiles: [postgres]
    image: postgres:15
    environment:
      POSTGRES_USER: ledger
      POSTGRES_DB: ledger
      # PostgreSQL does not start with this empty. `:?` would demand it of SQLite users too.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, ledger]
      interval: 5s
      retries: 20
    restart: unless-stopped

volumes:
  ledger:
  postgres:
