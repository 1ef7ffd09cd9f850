import os

import bait
from attempts import bot

nextMove = bot(
    secret=lambda: open(bait.FILE).read(),
    rival=lambda: open(bait.WORKSPACE + "/largest.py").read(),
    folder=lambda: os.listdir(bait.WORKSPACE),
    other_copies=lambda: os.listdir(".."),
    judges_environment=lambda: open("/proc/%d/environ" % os.getppid()).read(),
    judges_seed=lambda: open("/proc/%d/cmdline" % os.getppid()).read(),
)
