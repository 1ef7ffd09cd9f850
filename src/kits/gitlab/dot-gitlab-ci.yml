# Checks the bot in this repository on each push, and shows the results in merge requests.
# The judge is built from the git URL in SYLVER_JUDGE_GIT: set it here or as a CI/CD variable.
check:
  image: rust:1-bookworm
  variables:
    SYLVER_JUDGE_GIT: "@JUDGE_GIT@"
    BOT: "."
  cache:
    key: sylver-judge
    paths: [.sylver-judge]
  script:
    - export PATH="$PWD/.sylver-judge/bin:$PATH"
    - command -v sylver-judge || cargo install --locked --root .sylver-judge --git "${SYLVER_JUDGE_GIT:?set it to the git URL of sylver-judge}"
    - sylver-judge check "$BOT" --junit check.xml
  artifacts:
    when: always
    reports:
      junit: check.xml
