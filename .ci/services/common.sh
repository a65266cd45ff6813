# What the scripts beside this one share. Each starts a server on loopback, runs its arguments, and stops the server.
set -euo pipefail

# Downloads are kept from run to run; a server's data is not.
cache=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/target/services
# In /tmp, because the path of a Unix socket must be short.
data=$(mktemp -d /tmp/daybook-ci.XXXXXX)
server=
mkdir -p "$cache"

stop() {
    if [ -n "$server" ]; then
        kill "$server" 2>/dev/null || true
        wait "$server" 2>/dev/null || true
    fi
    rm -rf "$data"
}
trap stop EXIT
trap 'exit 130' INT TERM

# Prints the folder of a Python environment that has this package.
venv_with() {
    local venv=$cache/${1/==/-}
    if [ ! -e "$venv/installed" ]; then
        python3 -m venv --clear "$venv" && "$venv/bin/pip" install --quiet --only-binary :all: "$1" >&2 || return
        touch "$venv/installed"
    fi
    echo "$venv"
}

# Prints so many different ports that nothing listens on.
free_ports() {
    python3 -c '
import socket, sys
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(int(sys.argv[1]))]
print(*(one.getsockname()[1] for one in held))' "$1"
}

# Waits until a command succeeds. Shows the server's log if it ends first, or takes five minutes.
wait_until() {
    for _ in $(seq 600); do
        "$@" >/dev/null 2>&1 && return
        kill -0 "$server" 2>/dev/null || break
        sleep 0.5
    done
    echo "$0: the server did not start" >&2
    tail -n 40 "$data"/*.log >&2
    return 1
}
