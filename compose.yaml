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
      ACADEMY_PUBLIC_URL: ${ACADEMY_PUBLIC_URL:-http://127.0.0.1:8000}
      DATABASE_URL: postgresql://academy:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD, in letters and digits}@database/academy
      REDIS_URL: redis://cache/0
      # The lessons and drafts are on volumes, so the studio may write.
      ACADEMY_SHARED_FILES: "1"
      # Passed on from your shell, or from a file named .env beside this one.
      ACADEMY_ACCOUNT_IDLE_DAYS:
      ACADEMY_ALLOWED_HOSTS:
      ACADEMY_CHECK_QUEUE:
      ACADEMY_CLIENT_TIMEOUT:
      ACADEMY_CONTACT:
      ACADEMY_DB_CONNECTIONS:
      ACADEMY_DEBUG:
      ACADEMY_EXTRA_LESSONS:
      ACADEMY_GITHUB_CLIENT_ID:
      ACADEMY_GITHUB_SECRET:
      ACADEMY_GRADER_URL:
      ACADEMY_GUESTS_PER_HOUR:
      ACADEMY_GUEST_IDLE_DAYS:
      ACADEMY_HIDDEN_COURSES:
      ACADEMY_LANGUAGES:
      ACADEMY_LIVES:
      ACADEMY_LLM_API_KEY:
      ACADEMY_LLM_BASE_URL:
      ACADEMY_LLM_MODEL:
      ACADEMY_LLM_PROMPT_CHARS:
      ACADEMY_LLM_REASONING_EFFORT:
      ACADEMY_LLM_REPLY_CHARS:
      ACADEMY_LLM_REPLY_TOKENS:
      ACADEMY_LLM_TIMEOUT:
      ACADEMY_LOGO:
      ACADEMY_LOG_LEVEL:
      ACADEMY_LOG_REQUESTS:
      ACADEMY_MAIL_FROM:
      ACADEMY_METRICS_TOKEN:
      ACADEMY_OIDC_CLIENT_ID:
      ACADEMY_OIDC_NAME:
      ACADEMY_OIDC_ORIGINS:
      ACADEMY_OIDC_SECRET:
      ACADEMY_OIDC_TRUST_EMAIL:
      ACADEMY_OIDC_URL:
      ACADEMY_PRIVACY_URL:
      ACADEMY_PROXY_COUNT:
      ACADEMY_REQUIRE_SIGN_IN:
      ACADEMY_SANDBOXES:
      ACADEMY_SANDBOX_FORK:
      ACADEMY_SECRET_KEY:
      ACADEMY_SIGNUP:
      ACADEMY_SIGNUP_DOMAINS:
      ACADEMY_SITE_NAME:
      ACADEMY_SMTP_HOST:
      ACADEMY_SMTP_PASSWORD:
      ACADEMY_SMTP_PORT:
      ACADEMY_SMTP_SECURITY:
      ACADEMY_SMTP_USER:
      ACADEMY_TUTOR_GUEST_DAILY_LIMIT:
      ACADEMY_TUTOR_LEARNER_DAILY_LIMIT:
      ACADEMY_TUTOR_MAX_STREAMS:
      ACADEMY_TUTOR_SITE_DAILY_LIMIT:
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
