# GRIDMILL_DATA=/path/to/datasets docker compose up --scale worker=4
#
# The producer enqueues every file in that folder. Only the dashboard is published, on loopback.

x-gridmill: &gridmill
  build: .
  init: true
  environment:
    GRIDMILL_DATABASE_URL: postgresql://gridmill@postgres:5432/gridmill
    GRIDMILL_BROKER_URL: redis://redis:6379/0
    PGPASSWORD: ${POSTGRES_PASSWORD:-gridmill}
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  redis:
    image: redis:7-alpine
    # The ledger in Postgres is the truth, so Redis keeps nothing on disk.
    command: ["redis-server", "--save", ""]
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 2s
      retries: 30

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: gridmill
      POSTGRES_DB: gridmill
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-gridmill}
    shm_size: 512m
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      # Over TCP, because the server that first sets up the volume answers on the socket alone.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "gridmill"]
      interval: 2s
      retries: 30

  worker:
    <<: *gridmill
    command: ["gridmill", "worker"]
    volumes:
      - kernels:/home/gridmill/.cache
    restart: unless-stopped

  producer:
    <<: *gridmill
    # A file that is refused does not hold up the others. One that has a job is not loaded twice.
    command:
      - sh
      - -c
      - status=0; for file in /data/*; do gridmill enqueue "$$file" || status=$$?; done; exit $$status
    volumes:
      # In the short form, a folder without ./ would be taken for the name of a volume.
      - type: bind
        source: ${GRIDMILL_DATA:-./examples}
        target: /data
        read_only: true

  dashboard:
    <<: *gridmill
    command: ["gridmill", "dashboard", "--host", "0.0.0.0", "--port", "8080"]
    ports:
      - 127.0.0.1:${GRIDMILL_PORT:-8080}:8080
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/health')"]
      interval: 5s
      retries: 12

volumes:
  postgres:
  kernels:
