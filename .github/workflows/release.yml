# Builds the command and the Python wheel for each system. A tag such as v1.2.3 also drafts a release with them.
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
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-14, target: aarch64-apple-darwin }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          args: --locked --release --out dist --target-dir target-wheel
          manylinux: "2_28"
          rust-toolchain: stable
      - name: Build the command
        run: |
          rustup update stable --no-self-update
          cargo +stable install --locked --path . --root command
      - name: Run both
        run: |
          command/bin/stonecount gen 3 | command/bin/stonecount | grep 'Case #3'
          pip install dist/*.whl
          python -c 'import stonecount; assert stonecount.count(b"(;B[aa])").black[0] == 1'
      - name: Pack the command
        run: |
          mkdir release
          cp dist/*.whl release
          cp README.md LICENSE command/bin
          format=$([ "$RUNNER_OS" = Windows ] && echo zip || echo gztar)
          python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' "release/stonecount-$TARGET" "$format" command/bin
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: release

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
          path: release
      - run: gh release create "$GITHUB_REF_NAME" release/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
