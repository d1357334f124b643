# PostgreSQL has no network and so needs no password: it is reached through its socket's volume.
# The API's keys are generated on its first start: `docker compose exec api vecbridge key`.
x-vecbridge: &vecbridge
  build: .
  init: true
  environment:
    VECBRIDGE_DATABASE_URL: postgresql://vecbridge@/vecbridge?host=/var/run/postgresql
    VECBRIDGE_DATA_DIR: /data
    VECBRIDGE_KEYS_DIR: /data/keys
  volumes:
    - blobs:/data
    - socket:/var/run/postgresql

x-after-migration: &after-migration
  restart: unless-stopped
  depends_on:
    migrate:
      condition: service_completed_successfully

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    network_mode: none
    environment:
      POSTGRES_USER: vecbridge
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # By TCP, on which the server that the image starts for its set-up does not listen.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, vecbridge]
      interval: 2s
      retries: 30

  migrate:
    <<: *vecbridge
    command: [migrate]
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: [*vecbridge, *after-migration]
    command: [serve, --api-only, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    stop_grace_period: 30s
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as u; u.build_opener(u.ProxyHandler({})).open("http://127.0.0.1:8000/readyz")
      start_period: 30s

  worker:
    <<: [*vecbridge, *after-migration]
    command: [worker]

volumes:
  blobs:
  database:
  socket:
