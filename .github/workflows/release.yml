name: Binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Built in Debian 12, so that the binaries run with its older glibc.
          - {os: ubuntu-24.04, container: "rust:1.95-bookworm", target: x86_64-unknown-linux-gnu}
          - {os: ubuntu-24.04-arm, container: "rust:1.95-bookworm", target: aarch64-unknown-linux-gnu}
          - {os: macos-latest, target: aarch64-apple-darwin}
          - {os: windows-latest, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      NAME: daybook-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 install --locked --path . --root "$NAME" --no-track
      - name: Try it
        run: |
          "$NAME/bin/daybook" demo --vault "$RUNNER_TEMP/demo"
          "$NAME/bin/daybook" check --vault "$RUNNER_TEMP/demo"
      - name: Pack it with its man pages and licences
        run: |
          "$NAME/bin/daybook" man --into "$NAME/share/man/man1"
          cp README.md LICENSE "$NAME"
          cp weights/LICENSE "$NAME/LICENSE-weights"
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz
