#!/usr/bin/env bash
# Installs the crate that `cargo package` makes, and a wheel built from it, and uses each.
set -euo pipefail
cargo package --locked --allow-dirty --no-verify --quiet
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
mkdir "$work/empty"
version=$(cargo pkgid | sed 's/.*[#@]//')
tar -xzf "target/package/sylver-judge-$version.crate" -C "$work"
crate=$work/sylver-judge-$version

# Both use one unoptimised build of the crate, which shares its dependencies with the tests.
export CARGO_TARGET_DIR=$PWD/target CARGO_PROFILE_DEV_OPT_LEVEL=0
cargo install --locked --debug --quiet --path "$crate" --root "$work"
MATURIN_PEP517_ARGS="--profile dev" target/ci/venv/bin/pip wheel --quiet --wheel-dir "$work/wheel" "$crate"

as_user=()
[ "$(id -u)" != 0 ] || as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
(
    cd "$work/empty"
    "${as_user[@]}" env -i PATH=/usr/bin:/bin "$work/bin/sylver-judge" match @theorist @random_mover | grep ' wins (forced_one)'
)
bash .ci/try-wheel.sh "$work"/wheel/*.whl
