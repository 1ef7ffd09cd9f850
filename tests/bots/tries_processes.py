import os
import subprocess
import sys

from attempts import bot

nextMove = bot(
    fork=lambda: os.fork() or os._exit(0),
    spawn=lambda: subprocess.check_call([sys.executable, "-S", "-c", ""]),
    shell=lambda: 1 / (os.system("exit 0") == 0),
)
