#!/usr/bin/env bash
# Gradescope runs this once, to build its image.
set -euo pipefail
root=${AUTOGRADER:-/autograder}
source=$root/source
judge_wheel='@JUDGE_WHEEL@'
judge_git='@JUDGE_GIT@'
cd "$source"

debian() { apt-get update && apt-get install -y "$@"; }

# The system's Python, because every user can run it and so each bot gets a uid of its own.
[ -x /usr/bin/python3 ] || debian python3

# Beside the grader's folder, which is closed to bots.
if grep -qs '^[[:space:]]*[^#[:space:]]' requirements.txt; then
    /usr/bin/python3 -c 'import ensurepip' 2>/dev/null || debian python3-venv
    umask 022
    /usr/bin/python3 -m venv --system-site-packages "$root-libraries"
    "$root-libraries/bin/pip" install --requirement requirements.txt
fi

if [[ $judge_wheel == *://* ]]; then
    command -v curl >/dev/null || debian curl
    curl -fsSL -o sylver_judge-download.whl "$judge_wheel"
fi
# Only the binary is taken, and it stays where no bot can read it.
for wheel in sylver_judge-*.whl; do
    [ -f "$wheel" ] || continue
    /usr/bin/python3 -m zipfile -e "$wheel" unpacked
    install unpacked/*.data/scripts/sylver-judge .
    rm -r unpacked
    ./sylver-judge --version && break
done

[ ! -f sylver-judge ] || chmod +x sylver-judge
if ! ./sylver-judge --version; then
    : "${judge_git:?this judge does not run here. Write the kit again with --judge-wheel and a manylinux wheel for x86-64, or with --judge-git URL}"
    debian build-essential curl git
    curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
    ~/.cargo/bin/cargo install --locked --git "$judge_git"
    cp ~/.cargo/bin/sylver-judge .
fi
