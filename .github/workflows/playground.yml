# Builds the static playground. From the default branch it also publishes it on GitHub Pages.
name: playground
on:
  push:
    branches: [main]
  workflow_dispatch:
  workflow_call:
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      # The site is tested with the oldest Rust that the project supports, so it is built with that.
      - run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --target wasm32-unknown-unknown
          rustup default "$version"
      - run: bash src/playground/build.sh "$RUNNER_TEMP/playground"
      - run: cd "$RUNNER_TEMP" && zip -qr sylver-playground.zip playground
      - uses: actions/upload-artifact@v7
        with:
          name: playground
          path: ${{ runner.temp }}/sylver-playground.zip
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/playground
  publish:
    if: github.ref_type == 'branch' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
