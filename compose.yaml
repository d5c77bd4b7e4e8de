# The academy on PostgreSQL and Redis, for a proxy on this machine to forward to: see docs/deploying.md.
services:
  academy:
    build: .
    init: true
    restart: unless-stopped
    # Running and queued Checks finish before the server exits.
    stop_grace_period: 70s
    ports:
      - 127.0.0.1:8000:8000
    environment:
      ACADEMY_PUBLIC_URL: ${ACADEMY_PUBLIC_URL:-}
      DATABASE_URL: postgresql://academy:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD, in letters and digits}@database/academy
      REDIS_URL: redis://cache/0
    volumes:
      - data:/data
      - lessons:/lessons
    depends_on:
      database:
        condition: service_healthy
      cache:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: academy
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, academy]
      interval: 5s

  cache:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
  lessons:
