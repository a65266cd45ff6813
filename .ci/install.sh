#!/usr/bin/env bash
# Installs daybook as users do, and tries each program in an empty folder, with no network where the system allows that.
# The last commit comes from `cargo package`'s output and from a git URL, and the working tree from a wheel.
# The argument is the profile to build with: dev, or by default release.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
profile=${1:-release}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone --quiet . "$scratch/clone"
(cd "$scratch/clone" && cargo package --quiet --locked --no-verify --target-dir "$scratch/packed")
tar -xzf "$scratch"/packed/package/*.crate -C "$scratch"
offline=()
if unshare --net --map-root-user true 2>/dev/null; then
    offline=(unshare --net --map-root-user)
fi

python3 -m venv "$scratch/python"
"$scratch/python/bin/pip" install --quiet maturin pipx uv
"$scratch/python/bin/maturin" build --quiet --profile "$profile" --compression-level 1 --out "$scratch/wheels"
wheel=$(echo "$scratch"/wheels/*.whl)

# Each puts the program in `$home/bin`.
with_cargo() { cargo install --quiet --locked --profile "$profile" --target-dir "$repository/target" --root "$home" "$@"; }
with_pipx() { PIPX_HOME=$home/pipx PIPX_BIN_DIR=$home/bin "$scratch/python/bin/pipx" install --quiet "$@"; }

try() {
    home=$(mktemp -d -p "$scratch")
    "$@"
    cd "$home"
    echo '{"id": "1", "chat": "harbor", "author": "mara", "at": "2026-05-13T09:14:00Z",
        "text": "Jon, could you send the plates by Friday?"}' | tr -d '\n' >chat.jsonl
    daybook() { "${offline[@]}" env -i HOME="$home" PATH="$PATH" bin/daybook "$@"; }
    daybook demo --vault demo >/dev/null
    daybook import chat.jsonl >/dev/null
    daybook entries --json | grep '"due": "2026-05-15"' >/dev/null
}

(try with_pipx "$wheel")
"$scratch/python/bin/uvx" --quiet --no-cache --offline --from "$wheel" daybook --version
(try with_cargo --path "$scratch"/daybook-cli-*)
(try with_cargo --git "file://$scratch/clone")
