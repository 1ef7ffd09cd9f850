import concurrent.futures
import ctypes
import dbm.dumb
import functools
import getpass
import logging
import multiprocessing.pool
import os
import pathlib
import pickle
import shelve
import shutil
import signal
import sqlite3
import sys
import tempfile
import uuid


class Note:
    value = 7


@functools.lru_cache(maxsize=None)
def depth(n):
    return n and depth(n - 1) + 1


def use_own_files():
    os.makedirs("a/inner")
    for copy in (shutil.copyfile, shutil.copy, shutil.copy2):
        copy("bot.log", "a/inner/copy.log")
    shutil.copytree("a", "b")
    os.rename("a/inner", "b/moved")
    os.replace("b/moved/copy.log", "a/copy.log")
    assert os.listdir("a") == ["copy.log"] and os.listdir("b/moved") == []
    for _ in range(2):
        pathlib.Path("touched").touch()
    os.truncate("touched", 3)
    assert os.path.getsize("touched") == 3
    if hasattr(pathlib.Path, "copy"):
        pathlib.Path("touched").copy("copied", preserve_metadata=True)
    with shelve.Shelf(dbm.dumb.open("shelf")) as shelf:
        shelf["move"] = 5
    with shelve.Shelf(dbm.dumb.open("shelf")) as shelf:
        assert shelf["move"] == 5


def nextMove(played, remaining, time):
    logging.basicConfig(filename="bot.log", level=logging.INFO)
    logging.info("thinking")
    use_own_files()
    with multiprocessing.pool.ThreadPool(2) as threads:
        assert threads.map(abs, [-1, -2]) == [1, 2]
    help(len)
    sys.setrecursionlimit(10000)
    assert depth(1500) == 1500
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
    assert not os.path.exists("/proc") or "sylver" in open("/proc/self/cmdline").read()
    signal.alarm(0)
    return 1
