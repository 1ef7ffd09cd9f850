#!/usr/bin/env bash
# Installs the crate that `cargo package` makes, and the wheel, and plays a match with each.
set -euo pipefail
cargo package --locked --allow-dirty --no-verify --quiet
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
mkdir "$work/empty"
version=$(cargo pkgid | sed 's/.*[#@]//')
tar -xzf "target/package/sylver-judge-$version.crate" -C "$work"
# A debug build shares its dependencies with the tests.
cargo install --locked --debug --quiet --path "$work/sylver-judge-$version" --root "$work" --target-dir target

as_user=()
[ "$(id -u)" != 0 ] || as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
cd "$work/empty"
"${as_user[@]}" env -i PATH=/usr/bin:/bin "$work/bin/sylver-judge" match @theorist @random_mover | grep ' wins (forced_one)'

cd - >/dev/null
MATURIN_PEP517_ARGS="--profile dev" target/ci/venv/bin/pip wheel --quiet --wheel-dir "$work/wheel" .
bash .ci/try-wheel.sh "$work"/wheel/*.whl
