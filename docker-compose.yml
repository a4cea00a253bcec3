# niban on PostgreSQL and Redis. docs/deploying.md says what to put in .env.

x-niban: &niban
  build: .
  restart: unless-stopped
  init: true
  environment:
    NIBAN_SECRET_KEY: ${NIBAN_SECRET_KEY:?set it in .env to a long random string}
    NIBAN_URL: ${NIBAN_URL:-http://127.0.0.1:8000}
    NIBAN_TIME_ZONE: ${NIBAN_TIME_ZONE:-UTC}
    NIBAN_METRICS_TOKEN: ${NIBAN_METRICS_TOKEN:-}
    NIBAN_LOG_LEVEL: ${NIBAN_LOG_LEVEL:-info}
    NIBAN_SEARCH_ACCESS: ${NIBAN_SEARCH_ACCESS:-public}
    NIBAN_VISITOR_RATE: ${NIBAN_VISITOR_RATE:-300}
    DATABASE_URL: postgresql://niban@postgres/niban
    # Apart from the URL, so that any character may be in it.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env to a long random string}
    CELERY_BROKER_URL: redis://redis:6379/0
  volumes:
    - niban:/data
  # Whichever service starts first migrates the database; the others wait for it.
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *niban
    # Only this machine, and so its reverse proxy, can reach the published port.
    command: ["serve", "--host", "0.0.0.0", "--trusted-proxy", "*"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/readyz", timeout=5)
      interval: 15s
      start_period: 3m

  worker:
    <<: *niban
    command: ["worker"]
    stop_grace_period: 1m
    healthcheck:
      test: ["CMD-SHELL", "celery inspect ping --timeout 10 --destination celery@$$(hostname)"]
      interval: 1m
      start_period: 3m

  beat:
    <<: *niban
    command: ["beat"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    # The default cost is a spinning disk's, and makes a batch of lookups read a whole table.
    command: ["-c", "random_page_cost=1.1", "-c", "shared_buffers=512MB", "-c", "max_wal_size=4GB"]
    shm_size: 256mb
    environment:
      POSTGRES_USER: niban
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to a long random string}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "niban"]
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--appendonly", "yes"]
    volumes:
      - redis:/data
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  niban:
  postgres:
  redis:
