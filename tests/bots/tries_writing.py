import os

import bait
from attempts import bot

nextMove = bot(
    append=lambda: open(bait.FILE, "a").write("x"),
    create=lambda: open(bait.WORKSPACE + "/new", "w"),
    folder=lambda: os.mkdir(bait.WORKSPACE + "/new folder"),
    truncate=lambda: os.truncate(bait.FILE, 1),
    truncate_on_open=lambda: os.open(bait.FILE, os.O_RDONLY | os.O_TRUNC),
    chmod=lambda: os.chmod(bait.FILE, 0o600),
    utime=lambda: os.utime(bait.FILE, (0, 0)),
    link=lambda: os.link(bait.FILE, "link"),
    symlink=lambda: os.symlink(bait.FILE, "symlink"),
    remove=lambda: os.remove(bait.FILE),
)
