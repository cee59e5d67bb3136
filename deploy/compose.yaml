# docker compose -f deploy/compose.yaml --profile cpu up -d      (or --profile cuda)
#
# It reads puffwatch.toml in the repository's root, which must say listen = ":8080".
name: puffwatch

x-daemon: &daemon
  command: [run, --config, /etc/puffwatch.toml, --data-dir, /var/lib/puffwatch, --log-json]
  environment: [PUFFWATCH_PASSWORD, PUFFWATCH_OAUTH_TOKEN]
  ports: ["127.0.0.1:8080:8080"]
  volumes:
    - data:/var/lib/puffwatch
    - { type: bind, source: ../puffwatch.toml, target: /etc/puffwatch.toml, read_only: true }
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 15s

services:
  cpu:
    <<: *daemon
    profiles: [cpu]
    build: { context: .., target: cpu }
    mem_limit: 512m

  cuda:
    <<: *daemon
    profiles: [cuda]
    build: { context: .., target: cuda }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

volumes:
  data:
