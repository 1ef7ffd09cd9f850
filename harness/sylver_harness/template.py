"""A template: an interpreter that imports installed modules once, and forks for each game.

It never sees a bot's code or a seed. A middle process forks some spares and ends, so the judge
adopts them. Each waits for an order of the judge's, and then locks itself in as that says.
`CLONE_PARENT` would save the middle process, but it bypasses libc's `fork` and its handlers.
"""

import gc
import posix
import sys
from time import process_time

from . import files, imports, project  # noqa: F401
from .session import Reserve
from .wire import json_object, json_scanner, json_string, read_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _socket import socket
    from typing import Any, List, Optional, Set, Tuple

    from .wire import Message

_SPARES_A_BATCH = 4
_LONGEST_ORDER = 1 << 20
_LONGEST_PATH = 4096
# Requests, replies, prints, and Landlock's rules.
_MOST_DESCRIPTORS = 4


def _descriptors() -> "Set[int]":
    listed = posix.listdir("/proc/self/fd")
    return {int(name) for name in listed if posix.access("/proc/self/fd/" + name, posix.F_OK)}


def _unconfined(own_descriptors: "Set[int]") -> "Optional[str]":
    """Names anything held here that would escape the sandbox of a forked process."""
    if len(posix.listdir("/proc/self/task")) > 1:
        return "starts a thread"
    for descriptor in _descriptors() - own_descriptors:
        if posix.readlink("/proc/self/fd/%d" % descriptor) != "/dev/urandom":
            return "keeps a file or a pipe open"
        # Python opens it again when it finds it closed.
        posix.close(descriptor)
    return None


def _shared() -> "Optional[str]":
    """What all the forks would have in common, or would each look for in vain."""
    with open("/proc/self/smaps", "rb") as maps:
        flags = [line.split() for line in maps if line.startswith(b"VmFlags:")]
    if any(b"sh" in some for some in flags):
        return "maps shared memory"
    if posix.listdir("."):
        return "writes files in its home folder"
    try:
        posix.waitpid(-1, posix.WNOHANG)
    except ChildProcessError:
        return None
    return "starts a process"


def _after_a_fork(own_descriptors: "Set[int]") -> "Optional[str]":
    """Tries a fork, since a module may have registered code to run after one."""
    trial = posix.fork()
    if trial == 0:
        posix._exit(bool(_unconfined(own_descriptors)))
    has_failed = posix.waitpid(trial, 0)[1] != 0
    return "dies, starts a thread or opens a file in each fork" if has_failed else None


def _memory() -> "List[int]":
    """Gives the bytes of address space that this process has, and how many are resident."""
    with open("/proc/self/statm", "rb") as statm:
        return [int(pages) * posix.sysconf("SC_PAGE_SIZE") for pages in statm.read().split()[:2]]


def _have_drawn_numbers(seeder: imports.Seeder) -> bool:
    """Each generator was seeded when it was imported. This says whether one has moved on since."""
    generators = [sys.modules[name] for name in ("random", "numpy.random") if name in sys.modules]
    drawn = [generator.random() for generator in generators]
    seeder.reseed(0)
    return drawn != [generator.random() for generator in generators]


def _preload(order: "Message", own: "Set[int]") -> "Tuple[bytes, Optional[Reserve]]":
    """Gives the answer for the judge, and a reserve if there are to be forks."""
    at_start, seconds = set(sys.modules), 0.0
    seeder = imports.prepare(order)
    files.allow_own(order["folder"])
    name = ""
    try:
        for name in order["modules"]:
            started = process_time()
            __import__(name)
            seconds += process_time() - started
            obstacle = _unconfined(own) or _shared() or _after_a_fork(own)
            if obstacle:
                return json_object({"module": name, "obstacle": obstacle}), None
        size, resident = _memory()
        for name in ("_socket", "ctypes"):
            __import__(name)
        # If no memory is left for this, the bot's last module is to blame.
        name = "".join(order["modules"][-1:])
        reserve = Reserve(smaller_by=_memory()[0] - size)
    except BaseException as error:
        failure = {"module": name, "error": f"{type(error).__name__}: {error}"[-1000:]}
        return json_object(failure), None
    names = {name.partition(".")[0] for name in set(sys.modules) - at_start}
    return b'{"names":[%s],"seconds":%f,"resident":%d,"drew_numbers":%s}' % (
        b",".join(map(json_string, names)),
        seconds,
        resident,
        b"true" if _have_drawn_numbers(seeder) else b"false",
    ), reserve


def _fork_spares() -> bool:
    """True in a spare, once the judge has adopted it."""
    gate, opener = posix.pipe()
    middle = posix.fork()
    if middle == 0:
        for _ in range(_SPARES_A_BATCH):
            if posix.fork() == 0:
                posix.close(opener)
                # Its parent-death signal must not be set while the middle one is its parent.
                if not posix.read(gate, 1):
                    break
                posix.close(gate)
                return True
        posix._exit(0)
    if posix.waitpid(middle, 0)[1] != 0:
        raise OSError("a process could not be forked")
    posix.write(opener, bytes(_SPARES_A_BATCH))
    posix.close(gate)
    posix.close(opener)
    return False


def _keep_spares() -> "List[int]":
    """Returns only in a spare, with the descriptors that it is to close when it is taken."""
    batches: List[int] = []
    while True:
        # This pipe ends when its batch is used up. One batch is forked while another is in use.
        used_up, waiting = posix.pipe()
        batches.append(used_up)
        if _fork_spares():
            return [waiting, *batches]
        posix.close(waiting)
        if len(batches) == 2:
            posix.read(batches[0], 1)
            posix.close(batches.pop(0))


class _Kernel:
    """Makes the system calls that the judge lists, which alone knows what they mean."""

    def __init__(self) -> None:
        import ctypes
        import struct

        self._ctypes, self._pack = ctypes, struct.pack
        self._syscall = ctypes.CDLL(None, use_errno=True).syscall

    def call(self, arguments: "List[Any]", ruleset: int) -> None:
        ctypes, held = self._ctypes, []

        def convert(argument: "Any") -> "Any":
            if isinstance(argument, str):
                return bytes.fromhex(argument)
            if isinstance(argument, dict):
                held.append(bytes.fromhex(argument["filter"]))
                address = ctypes.cast(held[-1], ctypes.c_void_p).value
                return self._pack("HP", len(held[-1]) // 8, address)
            return ctypes.c_long(ruleset if argument is None else argument)

        if self._syscall(*map(convert, arguments)) != 0:
            error = ctypes.get_errno()
            raise OSError(error, f"system call {arguments[0]}: {posix.strerror(error)}")


def _move_in(home: bytes) -> None:
    import os

    os.chdir(home)
    os.environb.update({b"HOME": home, b"TMPDIR": home})
    if "tempfile" in sys.modules:
        sys.modules["tempfile"].__dict__["tempdir"] = None


def _lock_in(orders: "socket", kernel: _Kernel, judge: int, inherited: "List[int]") -> None:
    """A spare waits for its order, and then becomes a bot's process."""
    from _socket import CMSG_LEN

    # The trial fork had none, but the layers must not rest on that.
    obstacle = _unconfined({0, 1, 2, orders.fileno(), *inherited})
    home, passed, _, _ = orders.recvmsg(_LONGEST_PATH, CMSG_LEN(4 * _MOST_DESCRIPTORS))
    if not passed:
        posix._exit(0)
    given = memoryview(passed[0][2]).cast("i").tolist()
    for stream in range(3):
        posix.dup2(given[stream], stream)
    orders.close()
    posix.setsid()
    _move_in(home)
    posix.write(1, posix.getpid().to_bytes(4, sys.byteorder))
    if obstacle:
        raise OSError(f"after a fork, a preloaded module {obstacle}")
    for call in json_scanner()(read_line(0).decode(), 0)[0]:
        kernel.call(call, given[-1])
    # The judge may have died before those calls set the parent-death signal.
    if posix.getppid() != judge:
        posix._exit(1)
    for descriptor in inherited + given:
        posix.close(descriptor)


def await_game() -> Reserve:
    """Returns only in a forked process that has the judge's pipes, and is locked in."""
    judge = posix.getppid()
    line = posix.dup(0)
    nothing = posix.open("/dev/null", posix.O_RDWR)
    for stream in range(3):
        posix.dup2(nothing, stream)
    posix.close(nothing)
    try:
        order = json_scanner()(posix.read(line, _LONGEST_ORDER).decode(), 0)[0]
        answer, reserve = _preload(order, {0, 1, 2, line})
        posix.write(line, answer)
        if reserve:
            from _socket import AF_UNIX, SOCK_SEQPACKET, socket

            orders, kernel = socket(AF_UNIX, SOCK_SEQPACKET, 0, line), _Kernel()
            # A collection would write to every object, and so copy the pages that forks share.
            getattr(gc, "freeze", bool)()
            _lock_in(orders, kernel, judge, _keep_spares())
            return reserve
    except BaseException as error:
        print(error, file=sys.stderr)
    # This avoids `exit`, which would wait for a module's threads.
    posix._exit(1)
