name: Release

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
          - {os: macos-15-intel, target: x86_64-apple-darwin}
          - {os: windows-latest, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      NAME: daybook-${{ matrix.target }}
      # Otherwise the program needs the Visual C++ runtime, which Windows does not come with.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      # The templates and prompts are built in as they are checked out, which on Windows would be with CRLF.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - name: Check that the tag names the version in Cargo.toml
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: astral-sh/setup-uv@v7
      - run: rustup toolchain install 1.95 --profile minimal
      - name: Build the wheel
        run: uvx maturin build --release --out dist
        env:
          RUSTUP_TOOLCHAIN: "1.95"
      - name: Try it
        run: |
          wheel=$(echo dist/*.whl)
          uvx --from "$wheel" daybook demo --vault "$RUNNER_TEMP/demo"
          uvx --from "$wheel" daybook check --vault "$RUNNER_TEMP/demo"
      - name: Pack the same program with its man pages and licences
        run: |
          mkdir -p "$NAME/bin"
          find target/release -maxdepth 1 \( -name daybook -o -name daybook.exe \) -exec cp {} "$NAME/bin" \;
          "$NAME/bin/daybook" man --into "$NAME/share/man/man1"
          cp README.md LICENSE "$NAME"
          cp weights/LICENSE "$NAME/LICENSE-weights"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ env.NAME }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
