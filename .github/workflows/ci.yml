name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal -c clippy -c rustfmt
      - uses: Swatinem/rust-cache@v2
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screens-of-failed-tests
          path: target/e2e
          if-no-files-found: ignore

  cross:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal -c clippy
      - run: make check-cross

  bundle:
    name: ${{ matrix.name }}
    if: github.event_name == 'push'
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest release with WebKitGTK 4.1, so that the package installs on later ones.
          - name: Linux
            os: ubuntu-22.04
            build: make test-install
            bundle: target/package/*.deb
          - name: macOS (untested)
            os: macos-15
            build: npx --yes @tauri-apps/cli@2.13.0 build --features desktop --bundles dmg
            bundle: target/release/bundle/dmg/*.dmg
          - name: Windows (untested)
            os: windows-2022
            build: npx --yes @tauri-apps/cli@2.13.0 build --features desktop --bundles nsis
            bundle: target/release/bundle/nsis/*.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: ${{ matrix.build }}
      - uses: actions/upload-artifact@v4
        with:
          name: autodev-${{ runner.os }}
          path: ${{ matrix.bundle }}
          if-no-files-found: error
