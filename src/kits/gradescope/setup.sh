#!/usr/bin/env bash
# Gradescope runs this once, to build its image.
set -euo pipefail
source=${AUTOGRADER:-/autograder}/source
judge_git='@JUDGE_GIT@'

# The system's Python, because every user can run it and so each bot gets a uid of its own.
# Add the packages that students may import, such as python3-numpy.
[ -x /usr/bin/python3 ] || { apt-get update && apt-get install -y python3; }

chmod +x "$source/sylver-judge"
if ! "$source/sylver-judge" --version; then
    : "${judge_git:?this copy of the judge does not run here. Write the kit again with --judge-git URL}"
    apt-get update && apt-get install -y build-essential curl git
    curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
    ~/.cargo/bin/cargo install --locked --git "$judge_git"
    cp ~/.cargo/bin/sylver-judge "$source/sylver-judge"
fi
