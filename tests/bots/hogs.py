"""Goes past one limit, chosen by its class."""

import ctypes
import mmap
import os
import threading
import time

MEGABYTE = bytes(1 << 20)


class Hog:
    def nextMove(self, played, remaining, left):
        self.kept = []
        self.hog()
        time.sleep(0.1)
        return 1

    def write(self, name, megabytes=1):
        file = open(name, "w+b", buffering=0)
        for _ in range(megabytes):
            file.write(MEGABYTE)
        return file


class Memory(Hog):
    def hog(self):
        self.kept = [[n] for n in range(3000000)]


class OneFile(Hog):
    def hog(self):
        self.write("big", 8)


class ManyFiles(Hog):
    def hog(self):
        os.mkdir("unlistable", 0o300)
        for n in range(8):
            self.write("unlistable/%d" % n).close()


class Database(Hog):
    def hog(self):
        import sqlite3

        with sqlite3.connect("book.db") as book:
            book.execute("create table book (line)")
            book.execute("insert into book values (?)", (MEGABYTE * 8,))


class DeletedFiles(Hog):
    def hog(self):
        for _ in range(8):
            self.kept.append(self.write("gone"))
            os.remove("gone")


class MappedFiles(Hog):
    def hog(self):
        for _ in range(8):
            with self.write("gone") as file:
                ctypes.CDLL(None).mmap(
                    None, 4096, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), None
                )
            os.remove("gone")


class EmptyFiles(Hog):
    def hog(self):
        for n in range(2500):
            open(str(n), "w").close()


class DeepFolders(Hog):
    def hog(self):
        for _ in range(3000):
            os.mkdir("d", 0o300)
            os.chdir("d")


class OpenFiles(Hog):
    def hog(self):
        self.kept = [open(os.devnull) for _ in range(300)]


class Threads(Hog):
    def hog(self):
        for _ in range(8):
            threading.Thread(target=time.sleep, args=(10,), daemon=True).start()
