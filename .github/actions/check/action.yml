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
  wheel:
    description: The path or URL of a wheel of the judge. Without one it is built, which takes minutes.
    default: ""
  requirements:
    description: What to install for the bot. The default is the requirements.txt beside it, or else the repository's.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      env:
        BOT: ${{ inputs.bot }}
        STRICT: ${{ inputs.strict }}
        JUNIT: ${{ inputs.junit }}
        PYTHON: ${{ inputs.python }}
        WHEEL: ${{ inputs.wheel }}
        REQUIREMENTS: ${{ inputs.requirements }}
      run: bash "$GITHUB_ACTION_PATH/check.sh"
