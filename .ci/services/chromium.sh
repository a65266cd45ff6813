#!/usr/bin/env bash
# Usage: chromium.sh FOLDER [PORT]
# Installs Debian's Chromium unless it is there, starts its WebDriver server on loopback, and prints its address.
# Stop it with: kill "$(cat FOLDER/pid)".
set -euo pipefail
folder=${1:?name a folder for the log}
port=${2:-19515}
mkdir -p "$folder"

if ! command -v chromedriver >/dev/null; then
    { apt-get update -qq && apt-get install -y -qq chromium chromium-driver; } >&2
fi
chromedriver --port="$port" >"$folder/log" 2>&1 </dev/null &
echo $! >"$folder/pid"
curl --silent --fail --noproxy '*' --retry 30 --retry-connrefused --retry-delay 1 --output /dev/null "http://127.0.0.1:$port/status"
echo "http://127.0.0.1:$port"
