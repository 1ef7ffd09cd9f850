#!/usr/bin/env bash
# Installs this wheel into a fresh venv, and uses it from an empty folder with no cargo on the path.
set -euo pipefail
tests=$(cd "$(dirname "$0")/../tests/python" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet --no-index "$1"
mkdir "$work/empty"
cd "$work/empty"

alone() { env -i PATH="$work/venv/bin" "$@"; }
alone sylver-judge match @theorist @random_mover | grep ' wins (forced_one)'
alone python -B -m unittest discover --start-directory "$tests"
