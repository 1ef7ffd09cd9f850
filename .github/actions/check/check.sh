#!/usr/bin/env bash
# Builds the judge from this action's own checkout, unless it is installed, and checks the bot.
set -euo pipefail
export PATH=$RUNNER_TEMP/sylver-judge/bin:$PATH
command -v sylver-judge >/dev/null ||
    cargo install --locked --root "$RUNNER_TEMP/sylver-judge" --path "$GITHUB_ACTION_PATH/../../.."

flags=(--python "$PYTHON")
[ "$STRICT" != true ] || flags+=(--strict)
[ -z "$JUNIT" ] || flags+=(--junit "$JUNIT")
exec sylver-judge check "${flags[@]}" -- "$BOT"
