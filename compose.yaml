# `docker compose up` starts the site, two workers, PostgreSQL, Valkey and an S3 server.
# Further variables of docs/operators/configuration.md go in a file named .env, beside this one.
name: neuro-oj

x-build: &build
  context: .
  network: host
  args:
    BASE: ${NOJ_BASE_IMAGE:-debian:trixie-slim}

x-service: &service
  restart: unless-stopped
  depends_on:
    secrets: { condition: service_completed_successfully }
  logging:
    driver: local # rotates the logs

x-noj: &noj
  <<: *service
  build: { <<: *build, target: site }
  env_file:
    - { path: .env, required: false }

x-site: &site
  DATABASE_URL_FILE: /secrets/database_url
  NOJ_BROKER_URL_FILE: /secrets/broker_url
  NOJ_SECRET_KEY_FILE: /secrets/secret_key
  NOJ_ENCRYPTION_KEY_FILE: /secrets/encryption_key
  NOJ_S3_ENDPOINT: http://storage:9000
  NOJ_S3_BUCKET: noj
  NOJ_S3_ACCESS_KEY: noj
  NOJ_S3_SECRET_KEY_FILE: /secrets/storage

services:
  web:
    <<: *noj
    environment: *site
    depends_on:
      database: { condition: service_started }
      broker: { condition: service_started }
      bucket: { condition: service_completed_successfully }
    volumes: [secrets:/secrets:ro]
    ports: ["${NOJ_LISTEN:-127.0.0.1:8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:8000/health/live')"]
      interval: 10s
      start_period: 5m

  # The worker starts sandbox instances as sibling containers, through the Docker socket.
  worker:
    <<: *noj
    command: [worker]
    user: root
    init: true
    deploy:
      replicas: ${NOJ_WORKERS:-2}
    environment:
      <<: *site
      NOJ_JUDGE_SLOTS: ${NOJ_JUDGE_SLOTS:-1}
      NOJ_SANDBOX: docker
      NOJ_SANDBOX_VOLUME: ${COMPOSE_PROJECT_NAME}_sandbox
      TMPDIR: /sandbox
    depends_on:
      secrets: { condition: service_completed_successfully }
      images: { condition: service_completed_successfully }
      bucket: { condition: service_completed_successfully }
    volumes:
      - secrets:/secrets:ro
      - sandbox:/sandbox
      - cache:/data/cache
      - /var/run/docker.sock:/var/run/docker.sock

  database:
    <<: *service
    build: { <<: *build, target: database }
    command:
      - sh
      - -ec
      - |
        if [ ! -e /database/PG_VERSION ]; then
          initdb --username=noj --pwfile=/secrets/database --auth=scram-sha-256
          echo "host all all all scram-sha-256" >> /database/pg_hba.conf
          echo "CREATE DATABASE noj" | postgres --single postgres
        fi
        exec postgres -c listen_addresses='*' -c max_connections=300
    shm_size: 256m
    volumes: [secrets:/secrets:ro, database:/database]

  broker:
    <<: *service
    build: { <<: *build, target: broker }
    command:
      - sh
      - -ec
      - |
        echo "requirepass $$(cat /secrets/broker)" > /tmp/valkey.conf
        exec valkey-server /tmp/valkey.conf --save ""
    volumes: [secrets:/secrets:ro]

  storage:
    <<: *service
    image: ${NOJ_SEAWEEDFS_IMAGE:-chrislusf/seaweedfs:4.18}
    user: root
    environment:
      GOMEMLIMIT: 256MiB
    # Only S3 listens beyond loopback. The signing key protects its gRPC port.
    entrypoint:
      - sh
      - -ec
      - |
        mkdir -p /storage/seaweedfs
        export AWS_ACCESS_KEY_ID=noj AWS_SECRET_ACCESS_KEY="$$(cat /secrets/storage)"
        export WEED_JWT_FILER_SIGNING_KEY="$$AWS_SECRET_ACCESS_KEY"
        exec weed server -dir=/storage/seaweedfs -ip=127.0.0.1 -master.electionTimeout=1s \
          -master.volumeSizeLimitMB=1024 -volume.max=10000 -volume.preStopSeconds=0 \
          -s3 -s3.ip.bind=0.0.0.0 -s3.port=9000 -s3.port.iceberg=0 -s3.iam=false
    volumes: [secrets:/secrets:ro, storage:/storage]

  # These three run at each start, and do nothing once their work is done.
  secrets:
    build: { <<: *build, target: site }
    user: root
    entrypoint:
      - sh
      - -ec
      - |
        cd /secrets
        for name in database broker storage secret_key encryption_key; do
          [ -s $$name ] || python -c 'import secrets; print(secrets.token_hex(32))' > $$name
        done
        [ -s database_url ] || echo "postgres://noj:$$(cat database)@database/noj" > database_url
        [ -s broker_url ] || echo "valkey://:$$(cat broker)@broker" > broker_url
    volumes: [secrets:/secrets]

  # Also moves in the files of a volume that rclone served, which are under /storage/noj.
  bucket:
    build: { <<: *build, target: site }
    user: root
    environment: *site
    command: [preparebucket, /storage/noj]
    depends_on: [storage]
    volumes: [secrets:/secrets:ro, storage:/storage]

  images:
    build: { <<: *build, target: site }
    user: root
    command: [images, build]
    volumes: [/var/run/docker.sock:/var/run/docker.sock]

volumes:
  secrets:
  database:
  storage:
  cache:
  sandbox:
