#!/usr/bin/env bash
# Builds the static playground, which any web host can serve. docs/playground.md says how to publish it.
set -euo pipefail

fail() {
    echo "$1" >&2
    exit 2
}

usage="Usage: bash src/playground/build.sh DIR [--without-numpy]"
site='' has_numpy=true
for argument in "$@"; do
    case $argument in
    --without-numpy) has_numpy=false ;;
    -*) fail "$usage" ;;
    *) [ -z "$site" ] || fail "$usage"; site=$argument ;;
    esac
done
[ -n "$site" ] || fail "$usage"
[ ! -e "$site/index.html" ] || grep -q 'name="generator" content="sylver-judge"' "$site/index.html" ||
    fail "$site already has an index.html that is not the playground's. Choose another folder."
for program in cargo node npm python3; do
    command -v $program >/dev/null || fail "The build needs $program. Install it, and run this again."
done
mkdir -p "$site"
site=$(cd "$site" && pwd)
cd "$(dirname "$0")/../.."
source=$PWD/src/playground/site
work=$PWD/target/playground
mkdir -p "$work"

target=wasm32-unknown-unknown
has_target() { [ -d "$(rustc --print target-libdir --target $target)" ]; }
[ ! -d "$work/rust" ] || PATH=$work/rust/bin:$PATH
if ! has_target && ! rustup target add $target 2>/dev/null && command -v micromamba >/dev/null; then
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    micromamba create -q -y -p "$work/rust" -c conda-forge "rust=$version" "rust-std-$target=$version"
    PATH=$work/rust/bin:$PATH
fi
has_target || fail "Rust cannot build WebAssembly here. Run \`rustup target add $target\`, or install micromamba."

if ! cmp -s "$source/package-lock.json" "$work/installed.json"; then
    cp "$source"/{package.json,package-lock.json} "$work"
    npm ci --silent --prefix "$work"
    cp "$source/package-lock.json" "$work/installed.json"
fi
wheels=$work/numpy-$(cksum <"$source/requirements.txt" | cut -d' ' -f1)
if $has_numpy && ! compgen -G "$wheels/*.whl" >/dev/null; then
    python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: --dest "$wheels" \
        --platform pyemscripten_2026_0_wasm32 --python-version 3.14 --require-hashes --requirement "$source/requirements.txt" ||
        fail "numpy could not be downloaded. Try again, or add --without-numpy."
fi

# Builds $work/NAME.wasm, with any further flags for rustc.
build_judge() {
    local name=$1 built=$work/cargo/$target/browser/sylver_judge.wasm
    shift
    # The paths of this machine stay out of the site.
    CARGO_ENCODED_RUSTFLAGS=$(printf '%s\37%s\37%s' -Ctarget-feature=+simd128 "--remap-path-prefix=$PWD=." "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo") \
        cargo rustc --quiet --locked --lib --crate-type cdylib --profile browser --target $target --target-dir "$work/cargo" -- "$@"
    cp "$built" "$work/$name.wasm"
}
build_judge small --cfg play_only
build_judge full

$has_numpy || wheels=
node "$source/build/site.js" "$work" "$site" "$wheels"
echo "The playground is in $site. To try it: python3 -m http.server --bind 127.0.0.1 --directory $(printf %q "$site")"
