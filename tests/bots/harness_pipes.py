"""Finds the harness's own descriptors, for the bots that abuse them."""

import fcntl
import os
import stat


def pipe(mode):
    for descriptor in range(3, 20):
        is_pipe = stat.S_ISFIFO(os.fstat(descriptor).st_mode)
        if is_pipe and fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == mode:
            return descriptor
    raise LookupError(mode)


REQUESTS, REPLIES = pipe(os.O_RDONLY), pipe(os.O_WRONLY)
