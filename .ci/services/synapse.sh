#!/usr/bin/env bash
# usage: synapse.sh COMMAND...
# Runs the command with DAYBOOK_TEST_MATRIX naming a Synapse on which anyone may register. It talks to no other server.
source "$(dirname "$0")/common.sh"

venv=$(venv_with matrix-synapse==1.163.2)

port=$(free_ports 1)
unlimited='{per_second: 1000, burst_count: 1000}'
cat >"$data/synapse.yaml" <<YAML
server_name: localhost
report_stats: false
listeners:
  - {port: $port, bind_addresses: ["127.0.0.1"], type: http, tls: false, resources: [{names: [client]}]}
database: {name: sqlite3, args: {database: $data/synapse.db}}
media_store_path: $data/media
signing_key_path: $data/signing.key
macaroon_secret_key: test-only
form_secret: test-only
bcrypt_rounds: 4
enable_registration: true
enable_registration_without_verification: true
federation_domain_whitelist: []
send_federation: false
trusted_key_servers: []
push: {enabled: false}
presence: {enabled: false}
rc_message: $unlimited
rc_registration: $unlimited
rc_room_creation: $unlimited
rc_joins: {local: $unlimited}
rc_invites: {per_room: $unlimited, per_user: $unlimited, per_issuer: $unlimited}
rc_login: {address: $unlimited, account: $unlimited}
YAML
"$venv/bin/python" -m synapse._scripts.generate_signing_key -o "$data/signing.key"
"$venv/bin/python" -m synapse.app.homeserver -c "$data/synapse.yaml" >"$data/synapse.log" 2>&1 &
server=$!

export DAYBOOK_TEST_MATRIX=http://127.0.0.1:$port
wait_until curl --silent --fail --noproxy '*' "$DAYBOOK_TEST_MATRIX/health"
"$@"
