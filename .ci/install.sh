#!/usr/bin/env bash
# Installs the last commit as users do, from `cargo package`'s output and from a git URL, and tries each program in an
# empty folder, with no network where the system allows that. Arguments go to `cargo install`, such as --debug.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone --quiet . "$scratch/clone"
(cd "$scratch/clone" && cargo package --quiet --locked --no-verify --target-dir "$scratch/packed")
tar -xzf "$scratch"/packed/package/*.crate -C "$scratch"
offline=()
if unshare --net --map-root-user true 2>/dev/null; then
    offline=(unshare --net --map-root-user)
fi

try() {
    local home
    home=$(mktemp -d -p "$scratch")
    cargo install --quiet --locked --target-dir "$repository/target" --root "$home" "$@"
    cd "$home"
    echo '{"id": "1", "chat": "harbor", "author": "mara", "at": "2026-05-13T09:14:00Z",
        "text": "Jon, could you send the plates by Friday?"}' | tr -d '\n' >chat.jsonl
    daybook() { "${offline[@]}" env -i HOME="$home" PATH="$PATH" bin/daybook "$@"; }
    daybook demo --vault demo >/dev/null
    daybook import chat.jsonl >/dev/null
    daybook entries --json | grep '"due": "2026-05-15"' >/dev/null
}

(try --path "$scratch"/daybook-cli-* "$@")
(try --git "file://$scratch/clone" "$@")
