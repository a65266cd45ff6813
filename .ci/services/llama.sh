#!/usr/bin/env bash
# Usage: llama.sh FOLDER [PORT]
# Installs llama-server and a very small model in FOLDER, unless they are there, starts it on loopback, and prints its
# address once it answers. Stop it with: kill "$(cat FOLDER/pid)". It needs micromamba, curl and Python 3.11.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
folder=${1:?name a folder to install llama-server in}
port=${2:-18080}
mkdir -p "$folder"

install() {
    if [ ! -x "$folder/llama/bin/llama-server" ]; then
        micromamba create --quiet --yes --prefix "$folder/llama" --channel conda-forge 'llama.cpp=*=cpu*'
    fi
    if [ ! -f "$folder/model.gguf" ]; then
        python3 -m venv "$folder/venv"
        "$folder/venv/bin/pip" install --quiet --only-binary :all: huggingface_hub gguf
        HF_HOME=$folder/hub HF_HUB_DISABLE_TELEMETRY=1 "$folder/venv/bin/python" "$here/small_model.py" "$folder/f16.gguf"
        "$folder/llama/bin/llama-quantize" "$folder/f16.gguf" "$folder/q8.gguf" Q8_0 2 >"$folder/log" 2>&1
        mv "$folder/q8.gguf" "$folder/model.gguf"
        rm -r "$folder/f16.gguf" "$folder/hub" "$folder/venv"
    fi
}
install >&2

"$folder/llama/bin/llama-server" --model "$folder/model.gguf" --alias small --host 127.0.0.1 --port "$port" \
    --offline --no-ui --ctx-size 4096 --parallel 1 --threads 1 --cache-ram 0 >"$folder/log" 2>&1 </dev/null &
server=$!
echo "$server" >"$folder/pid"

for _ in $(seq 240); do
    sleep 0.5
    kill -0 "$server" 2>/dev/null || break
    if curl --silent --fail --noproxy '*' --output /dev/null "http://127.0.0.1:$port/health"; then
        echo "http://127.0.0.1:$port"
        exit
    fi
done
kill "$server" 2>/dev/null || true
echo "llama-server did not start; its log ends:" >&2
tail "$folder/log" >&2
exit 1
