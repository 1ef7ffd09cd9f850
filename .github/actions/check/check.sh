#!/usr/bin/env bash
# Installs the judge and what the bot requires, and checks the bot.
set -euo pipefail
judge=$RUNNER_TEMP/sylver-judge
export PATH=$judge/bin:$PATH
if [ -n "${WHEEL:-}" ]; then
    python3 -m pip install --quiet --upgrade --target "$judge" -- "$WHEEL"
elif ! command -v sylver-judge >/dev/null; then
    cargo install --locked --root "$judge" --path "$GITHUB_ACTION_PATH/../../.."
fi

for likely in "$BOT/requirements.txt" "$(dirname -- "$BOT")/requirements.txt" requirements.txt; do
    [ ! -f "$likely" ] || : "${REQUIREMENTS:=$likely}"
done
if [ -n "${REQUIREMENTS:-}" ]; then
    [ ! -d "$PYTHON" ] || PYTHON=$PYTHON/bin/python
    # A system's Python refuses pip, and a venv made from a venv would lose the first one's packages.
    if "$PYTHON" -c 'import sys; sys.exit(sys.prefix != sys.base_prefix)'; then
        libraries=$(mktemp -d "$RUNNER_TEMP/sylver-libraries-XXXXXX")/venv
        "$PYTHON" -m venv --system-site-packages "$libraries"
        PYTHON=$libraries/bin/python
    fi
    "$PYTHON" -m pip install --quiet --requirement "$REQUIREMENTS"
fi

# The bot is the repository's own code, so it may run where the runner has only part of the sandbox.
export SYLVER_JUDGE_SANDBOX=${SYLVER_JUDGE_SANDBOX:-best-effort}
flags=(--python "$PYTHON")
[ "$STRICT" != true ] || flags+=(--strict)
[ -z "$JUNIT" ] || flags+=(--junit "$JUNIT")
exec sylver-judge check "${flags[@]}" -- "$BOT"
