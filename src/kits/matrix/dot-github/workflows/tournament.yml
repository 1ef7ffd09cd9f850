# Plays the bots in bots/ on several runners, and publishes the merged standings as an artifact.
# Bots may import what the repository's own requirements.txt lists.
# Start it from the Actions tab. For more runners, lengthen the list of shards: 1 to N.
# The judge is the wheel in SYLVER_JUDGE_WHEEL, or is built from the git URL in SYLVER_JUDGE_GIT.
# Set either as a repository variable, or below.
# Whoever can read the repository can read a run's logs and shards, which hold its seed and what the
# bots printed. So give each run a new seed. The summary and the standings hold neither.
name: tournament
on:
  workflow_dispatch:
    inputs:
      seed:
        description: A whole number, which fixes every game
        required: true
      games:
        description: Games in a match
        default: "100"
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - env:
          SYLVER_JUDGE_WHEEL: ${{ vars.SYLVER_JUDGE_WHEEL || '@JUDGE_WHEEL@' }}
          SYLVER_JUDGE_GIT: ${{ vars.SYLVER_JUDGE_GIT || '@JUDGE_GIT@' }}
        run: pip install --target judge "${SYLVER_JUDGE_WHEEL:-git+${SYLVER_JUDGE_GIT:?set this repository variable to the git URL of sylver-judge, or SYLVER_JUDGE_WHEEL to a wheel}}"
      - uses: actions/upload-artifact@v7
        with:
          name: judge
          path: judge/bin/sylver-judge
  play:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: judge
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: if [ -f requirements.txt ]; then pip install --requirement requirements.txt; fi
      - env:
          SEED: ${{ inputs.seed }}
          GAMES: ${{ inputs.games }}
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: chmod +x sylver-judge && ./sylver-judge tournament bots/* --games "$GAMES" --seed "$SEED" --shard "$SHARD/$SHARDS" --out "shards/shard-$SHARD"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          # With its folder inside, since a lone artifact is unpacked with none around it.
          path: shards
          # `replay` needs the bots' copies, which are in a hidden folder.
          include-hidden-files: true
          overwrite: true
  report:
    needs: play
    if: always()
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: judge
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - run: chmod +x sylver-judge && ./sylver-judge report shards/* --html index.html --markdown standings.md && cat standings.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: standings
          path: index.html
