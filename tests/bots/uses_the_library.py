import concurrent.futures
import ctypes
import getpass
import logging
import os
import pickle
import shutil
import signal
import sqlite3
import tempfile
import uuid


class Note:
    value = 7


def nextMove(played, remaining, time):
    logging.basicConfig(filename="bot.log", level=logging.INFO)
    logging.info("thinking")
    shutil.copyfile("bot.log", "copy.log")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as scratch:
        scratch.write(os.urandom(100))
        database = sqlite3.connect(os.path.join(folder, "book.db"))
        database.execute("create table book (move)")
        database.execute("insert into book values (?)", (uuid.uuid4().hex,))
        database.commit()
        database.close()
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(abs, range(-4, 0))) == 10
    assert pickle.loads(pickle.dumps(Note())).value == 7
    assert ctypes.CDLL(None).abs(-3) == 3
    assert getpass.getuser() and os.cpu_count()
    assert not os.path.exists("/proc") or "python" in open("/proc/self/cmdline").read()
    signal.alarm(0)
    return 1
