name: check
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Fetch the judge
        env:
          SYLVER_JUDGE_GIT: ${{ vars.SYLVER_JUDGE_GIT || '@JUDGE_GIT@' }}
        run: git clone --depth 1 -- "${SYLVER_JUDGE_GIT:?set this repository variable to the git URL of sylver-judge}" .sylver-judge
      - uses: ./.sylver-judge/.github/actions/check
        with:
          bot: .
