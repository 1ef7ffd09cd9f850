name: Check a Sylver Coinage bot
description: Plays a bot against awkward rivals, and fails if it forfeits.
inputs:
  bot:
    description: The bot's .py file or folder.
    default: .
  strict:
    description: Whether warnings fail too, true or false.
    default: "false"
  junit:
    description: Where to write a JUnit XML report, if anywhere.
    default: ""
  python:
    description: The interpreter that runs the bot.
    default: python3
runs:
  using: composite
  steps:
    - shell: bash
      env:
        BOT: ${{ inputs.bot }}
        STRICT: ${{ inputs.strict }}
        JUNIT: ${{ inputs.junit }}
        PYTHON: ${{ inputs.python }}
      run: bash "$GITHUB_ACTION_PATH/check.sh"
