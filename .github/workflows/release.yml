# Builds the wheels and the static playground. For a tag such as v0.2.0 it also attaches them to a draft release.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: --zig --compatibility manylinux2014 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: --zig --compatibility manylinux2014 }
          - { runner: macos-15, target: universal2-apple-darwin, flags: "" }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - if: runner.os == 'macOS'
        run: rustup target add x86_64-apple-darwin aarch64-apple-darwin
      # zig links against the old glibc that manylinux2014 promises.
      - run: pip install 'maturin>=1.9,<2' ziglang
      - run: maturin build --release --out dist --target ${{ matrix.target }} ${{ matrix.flags }}
      - run: bash .ci/try-wheel.sh dist/*.whl
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.target }}
          path: dist/*.whl
  playground:
    if: github.ref_type == 'tag'
    uses: ./.github/workflows/playground.yml
    # It publishes nothing from a tag, but a workflow may not ask for more than its caller has.
    permissions:
      contents: read
      pages: write
      id-token: write
  release:
    if: github.ref_type == 'tag'
    needs: [wheel, playground]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: wheel-*
          path: dist
          merge-multiple: true
      - uses: actions/download-artifact@v8
        with:
          name: playground
          path: dist
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" dist/*.whl dist/sylver-playground.zip --draft --verify-tag --generate-notes
