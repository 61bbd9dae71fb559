name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  binary:
    # The binary needs a C library at least as new as the one that it is built with.
    runs-on: ubuntu-22.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked --package kernc
      - name: Try it away from the checkout
        run: |
          install -s target/release/kernc "$RUNNER_TEMP/kernc"
          cp examples/saxpy.cu "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          test "$(./kernc --version)" = "kernc ${GITHUB_REF_NAME#v}"
          ./kernc run saxpy.cu
          tar -czf kernc-x86_64-linux.tar.gz kernc
      - run: gh release create "$GITHUB_REF_NAME" "$RUNNER_TEMP/kernc-x86_64-linux.tar.gz" --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
