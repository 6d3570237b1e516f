# docker compose up --scale worker=8
# docker compose exec redis redis-cli LPUSH form_finder:start_urls https://example.org

name: deepweb

x-crawler: &crawler
  build: .
  init: true
  restart: unless-stopped
  environment: &environment
    DEEPWEB_STORE: mongodb://mongodb:27017/deepweb
    REDIS_URL: redis://redis:6379/0
    DOWNLOAD_DELAY: ${DOWNLOAD_DELAY:-}
    DEEPWEB_MAX_REQUESTS: ${DEEPWEB_MAX_REQUESTS:-}
  depends_on:
    redis: {condition: service_healthy}
    mongodb: {condition: service_healthy}
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

services:
  worker:
    <<: *crawler
    command: scrapy crawl ${SPIDER:-form_finder} -a wait=true ${SPIDER_ARGUMENTS:-}
    stop_grace_period: 1m
    volumes:
      - ./templates:/home/crawler/templates:ro

  web:
    <<: *crawler
    command: deepweb serve --host 0.0.0.0 --port 8765
    environment:
      <<: *environment
      DEEPWEB_TOKEN: ${DEEPWEB_TOKEN:-}
    ports:
      - 127.0.0.1:8765:8765
    volumes:
      - ./templates:/home/crawler/templates

  redis:
    image: redis:8
    command: redis-server --appendonly yes --maxmemory-policy noeviction
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s
      retries: 60

  mongodb:
    image: mongo:8
    command: mongod --bind_ip_all --quiet
    restart: unless-stopped
    ports:
      - 127.0.0.1:${MONGODB_PORT:-27017}:27017
    volumes:
      - mongodb:/data/db
    healthcheck:
      test: mongosh --quiet --eval "db.runCommand({ping:1})"
      interval: 10s
      timeout: 10s
      retries: 30

volumes:
  redis:
  mongodb:
