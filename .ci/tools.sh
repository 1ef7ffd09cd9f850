# The tools that the checks need beyond Rust and python3: how to install them, and where they are.
# shellcheck shell=bash
tools=$PWD/target/ci
mkdir -p "$tools"

# Runs a set-up command unless that same command has succeeded before.
once() {
    local stamp
    stamp=$tools/done-$(printf '%s' "$*" | cksum | cut -d' ' -f1)
    [ -e "$stamp" ] || { "$@" && touch "$stamp"; }
}

debian() {
    local as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

conda_forge() {
    command -v micromamba >/dev/null || { echo "The checks need micromamba: install it first" >&2; exit 1; }
    micromamba create -q -y -p "$tools/$1" -c conda-forge "${@:2}"
}

oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
arm_linux=aarch64-unknown-linux-gnu
mac=x86_64-apple-darwin
wasm=wasm32-unknown-unknown

install_tools() {
    local packages=()
    # Under root the sandbox is also tested as an ordinary user, who cannot reach root's own Python.
    /usr/bin/python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3 python3-venv)
    command -v chromium-headless-shell >/dev/null || packages+=(chromium-headless-shell fonts-dejavu-core)
    command -v firefox-esr >/dev/null || packages+=(firefox-esr)
    [ -x /usr/sbin/nginx ] || packages+=(nginx-light)
    command -v curl >/dev/null || packages+=(curl)
    command -v openssl >/dev/null || packages+=(openssl)
    command -v npm >/dev/null || packages+=(npm)
    command -v runsc >/dev/null || packages+=(runsc)
    [ "${#packages[@]}" = 0 ] || debian "${packages[@]}"

    mkdir -p "$tools/debian"
    ln -sf /usr/bin/python3 "$tools/debian"
    once /usr/bin/python3 -m venv "$tools/venv"
    once "$tools/venv/bin/pip" install -q ruff==0.17.8 mypy==2.5.0 numpy scipy scikit-learn playwright selenium ipython matplotlib sympy gymnasium pettingzoo
    once npm install --silent --no-save --prefix "$tools/axe" axe-core@4.14.1
    once npm install --silent --no-save --prefix "$tools/js" eslint@10.17.0 @eslint/js@10.0.1 globals@17.15.1 typescript@7.1.2
    once conda_forge python36 python=3.6
    once conda_forge newest python=3.15
    once conda_forge free-threaded python-freethreading=3.14
    once conda_forge pypy pypy
    once conda_forge geckodriver geckodriver
    once conda_forge linters actionlint shellcheck
    local standard_libraries=(rust-std-{"$arm_linux","$mac","$wasm"})
    once conda_forge "rust-$oldest" "rust=$oldest" "${standard_libraries[@]/%/=$oldest}"
}

oldest_cargo() { PATH=$tools/rust-$oldest/bin:$PATH CARGO_TARGET_DIR=$tools/oldest cargo "$@"; }
ruff() { "$tools/venv/bin/ruff" "$@" --no-cache; }
mypy() { "$tools/venv/bin/mypy" "$@"; }
eslint() { "$tools/js/node_modules/.bin/eslint" "$@"; }
tsc() { "$tools/js/node_modules/.bin/tsc" "$@"; }
export SYLVER_TEST_NUMPY=$tools/venv/bin/python
export SYLVER_TEST_IPYTHON=$tools/venv/bin/python
export SYLVER_TEST_ENV=$tools/venv/bin/python
export SYLVER_TEST_PYTHON36=$tools/python36/bin/python
export SYLVER_TEST_NEWEST=$tools/newest/bin/python
export SYLVER_TEST_FREE_THREADED=$tools/free-threaded/bin/python
export SYLVER_TEST_PYPY=$tools/pypy/bin/pypy3
export SYLVER_TEST_LINTERS=$tools/linters/bin
export SYLVER_TEST_PLAYWRIGHT=$tools/venv/bin/python
export SYLVER_TEST_GECKODRIVER=$tools/geckodriver/bin/geckodriver
export SYLVER_TEST_NGINX=/usr/sbin/nginx
export SYLVER_TEST_SITE=$tools/site
export SYLVER_TEST_AXE=$tools/axe/node_modules/axe-core/axe.min.js
