# Publishes a tag: binaries on its GitHub release, and an image. See docs/releasing.md.
name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The `rust-version` of Cargo.toml.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  check:
    uses: ./.github/workflows/check.yaml

  binary:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, platform: linux-amd64}
          - {runner: ubuntu-24.04-arm, platform: linux-arm64}
          - {runner: macos-15-intel, platform: darwin-amd64}
          - {runner: macos-15, platform: darwin-arm64}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build
        env:
          # macOS has no static system library.
          RUSTFLAGS: ${{ runner.os == 'Linux' && '-C target-feature=+crt-static' || '' }}
        run: |
          # Naming the target keeps crt-static away from procedural macros, which cannot be static.
          target=$(rustc --print host-tuple)
          cargo build --release --locked --target "$target"
          cp "target/$target/release/krm-workload" .
      - name: Check that it is static
        if: runner.os == 'Linux'
        run: file krm-workload | grep -E 'static(ally|-pie) linked'
      - name: Check that it has the tag's version, and renders
        run: |
          test "$(./krm-workload --version)" = "krm-workload ${GITHUB_REF_NAME#v}"
          ./krm-workload render fn-config/examples/hello.yaml | grep 'kind: Deployment'
      - name: Pack
        env:
          PLATFORM: ${{ matrix.platform }}
        run: tar -czf "krm-workload-$GITHUB_REF_NAME-$PLATFORM.tar.gz" krm-workload LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: krm-workload-*.tar.gz
          if-no-files-found: error

  # Each is built on its own architecture, so it can be run before it is pushed.
  image:
    needs: [check, binary]
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, arch: amd64}
          - {runner: ubuntu-24.04-arm, arch: arm64}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build and try
        run: |
          docker build --tag built \
            --label "org.opencontainers.image.version=${GITHUB_REF_NAME#v}" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker run --rm -i --network none --user nobody built render - < fn-config/examples/hello.yaml |
            grep 'kind: Deployment'
      - name: Push
        env:
          ARCH: ${{ matrix.arch }}
          GH_TOKEN: ${{ github.token }}
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/krm-workload:$GITHUB_REF_NAME-$ARCH"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker tag built "$image"
          docker push "$image"

  publish:
    needs: image
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Join the two images under the tag
        run: |
          image="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/krm-workload:$GITHUB_REF_NAME"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker buildx imagetools create --tag "$image" "$image-amd64" "$image-arm64"
      - name: Draft the release
        run: |
          sha256sum krm-workload-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" krm-workload-*.tar.gz SHA256SUMS \
            --repo "$GITHUB_REPOSITORY" --verify-tag --draft --title "$GITHUB_REF_NAME" --notes ""
