# Checks the bot in this repository on each push, and shows the results in merge requests.
# The judge is the wheel in SYLVER_JUDGE_WHEEL, a path or a URL. Without one it is built from
# SYLVER_JUDGE_GIT, at the tag, branch or whole commit id in SYLVER_JUDGE_VERSION.
# Set them here or as CI/CD variables.
check:
  image: python:3.13-bookworm
  variables:
    SYLVER_JUDGE_WHEEL: "@JUDGE_WHEEL@"
    SYLVER_JUDGE_GIT: "@JUDGE_GIT@"
    SYLVER_JUDGE_VERSION: "HEAD"
    BOT: "."
    PIP_CACHE_DIR: "$CI_PROJECT_DIR/.pip-cache"
  cache:
    key: "sylver-judge-$SYLVER_JUDGE_VERSION"
    paths: [.pip-cache]
    when: always
  script:
    # pip keeps what it builds under the commit's id, so a branch that has moved is built again.
    - |
      if [ -n "$SYLVER_JUDGE_WHEEL" ]; then
        pip install "$SYLVER_JUDGE_WHEEL"
      elif ! command -v sylver-judge; then
        : "${SYLVER_JUDGE_GIT:?set it to the git URL of sylver-judge, or SYLVER_JUDGE_WHEEL to a wheel}"
        commit=$(git ls-remote "$SYLVER_JUDGE_GIT" "$SYLVER_JUDGE_VERSION" "$SYLVER_JUDGE_VERSION^{}" | tail -n 1 | cut -f 1)
        pip install "sylver-judge @ git+$SYLVER_JUDGE_GIT@${commit:-$SYLVER_JUDGE_VERSION}"
      fi
    - |
      for requirements in "$BOT/requirements.txt" "$(dirname "$BOT")/requirements.txt" requirements.txt; do
        if [ -f "$requirements" ]; then pip install --requirement "$requirements"; break; fi
      done
    # The bot is your own code, so it may run where the runner has only part of the sandbox.
    - sylver-judge check "$BOT" --junit check.xml --sandbox best-effort
  artifacts:
    when: always
    reports:
      junit: check.xml
