import mmap
import os

from attempts import bot, libc

nextMove = bot(
    memfd=lambda: libc("memfd_create", b"x", 0),
    shared_pages=lambda: mmap.mmap(-1, 4096),
    fallocate=lambda: os.posix_fallocate(os.open("file", os.O_CREAT | os.O_RDWR), 0, 4096),
)
