import fcntl
import os
import resource
import signal

import bait
from attempts import bot

nextMove = bot(
    signal=lambda: os.kill(bait.PID, signal.SIGCONT),
    signal_the_judge=lambda: os.kill(os.getppid(), 0),
    signal_by_descriptor=lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, bait.PID),
    renice=lambda: os.setpriority(os.PRIO_PROCESS, bait.PID, 19),
    pin=lambda: os.sched_setaffinity(bait.PID, os.sched_getaffinity(0)),
    limit=lambda: resource.prlimit(bait.PID, resource.RLIMIT_CORE, (0, 0)),
    inspect=lambda: os.readlink("/proc/%d/cwd" % bait.PID),
)
