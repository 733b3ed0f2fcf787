# The checks that need only this repository. `.ci/run` also tests against real hosts and API servers.
name: check

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  # The `rust-version` of Cargo.toml.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: cargo fmt --check
      - run: cargo fmt --check --manifest-path fuzz/Cargo.toml
      - run: cargo clippy --locked --all-targets -- -D warnings
      # --all-targets leaves out the tests that have `test = false`.
      - run: cargo clippy --locked --test hosts --test cluster -- -D warnings
      - run: cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target --all-targets -- -D warnings
      - name: Lint the shell scripts
        shell: bash
        run: git grep -lzE '^#!.*[/ ](ba)?sh$' -- ':!*.md' ':!*.rs' | xargs -0 shellcheck
      - run: go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check licenses bans sources

  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked --no-fail-fast
