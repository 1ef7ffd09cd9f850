"""Describes a bot's exception or wrong answer. Imported only when there is one."""

import errno
import sys

from .loader import NoEntry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections import deque
    from typing import Any, Dict, Iterator, List, Tuple

    Fault = Dict[str, str]
else:
    try:
        from _collections import deque
    except ImportError:
        from collections import deque

_HARNESS_FOLDER = __file__.rpartition("/")[0]
_LONGEST_SUMMARY = 300
_LONGEST_TRACEBACK = 8000
_LONGEST_VALUE = 80
_MOST_CHAINED = 20
_MOST_FRAMES = 60

_LIMITS = {
    errno.ENOMEM: "memory",
    errno.EFBIG: "disk",
    errno.ENOSPC: "disk_full",
    errno.EDQUOT: "disk_full",
    errno.EMFILE: "open_files",
}
# How sqlite3, numpy and torch tell of a failed write, without its errno.
_FAILED_WRITE = (
    "no space left on device",
    "disk is full",
    "disk i/o error",
    "unable to open database file",
    " requested and ",
    "file write failed",
    "unexpected pos ",
)
_COMPILES = (b"import_module(", b"__import__(", b"compile(", b"eval(", b"exec(")
_OUT_OF_MEMORY = ("failed to map segment", "cannot allocate memory", "std::bad_alloc")
_PROCESS_MODULES = ("multiprocessing", "subprocess", "concurrent.futures.process")
_NETWORK_MODULES = ("socket", "asyncio", "urllib", "http")


def wrong_answer(value: "Any") -> "Fault":
    if type(value) is int:
        # Python refuses to print more than 4,300 digits, and is slow to print many.
        sign = "-" if value < 0 else ""
        digits = int(value.bit_length() * 0.30103) + 1
        shown = str(value) if digits < 60 else "%s<about %d digits>" % (sign, digits)
        return {"kind": "out_of_range", "value": shown}
    kind = type(value)
    prefix = "numpy." if kind.__module__ == "numpy" else ""
    return {
        "kind": "not_an_integer",
        "value": _shorten(_safe_repr(value, 2), _LONGEST_VALUE),
        "type": _shorten(prefix + kind.__name__, _LONGEST_VALUE),
    }


def _safe_repr(value: "Any", depth: int) -> str:
    """Runs none of the bot's own code: its `__repr__` may never return."""
    kind = type(value)
    if kind in (str, bytes):
        return repr(value[:_LONGEST_VALUE])
    if kind is int:
        return str(value) if value.bit_length() < 200 else "<a huge int>"
    if value is None or kind in (bool, float, complex):
        return repr(value)
    if kind.__module__ == "numpy" and isinstance(value, sys.modules["numpy"].generic):
        return str(value)
    if kind in (list, tuple) and depth:
        shown = [_safe_repr(item, depth - 1) for item in value[:5]]
        brackets = "[%s]" if kind is list else "(%s)"
        return brackets % ", ".join(shown + ["..."] * (len(value) > 5))
    return "<%s object>" % kind.__name__


def exception(
    error: BaseException, folder: str, wrote_overlong_file: bool, hidden: "Tuple[str, ...]" = ()
) -> "Fault":
    """The traceback leaves out the harness, and any file in the `hidden` folders."""
    if isinstance(error, NoEntry):
        problem, names = error.problem, _shorten(error.names, 1000)
        text = problem.replace("_", " ") + (": " + names if names else "")
        return {"kind": "no_entry", "problem": problem, "names": names, "summary": text}
    kind = "disk" if wrote_overlong_file and _may_be_a_failed_write(error) else _kind(error)
    fault = {"kind": kind, "summary": _shorten(summary(error, folder), _LONGEST_SUMMARY)}
    fault["exception"] = _shorten(type(error).__name__, _LONGEST_VALUE)
    own = (e for e in frames(error) if e.tb_frame.f_code.co_filename.startswith(folder))
    for entry in deque(own, 1):
        file = entry.tb_frame.f_code.co_filename[len(folder) + 1 :]
        fault["place"] = _shorten("%s:%s" % (file, entry.tb_lineno), _LONGEST_SUMMARY)
    if isinstance(error, ImportError) and isinstance(error.name, str):
        fault["module"] = _shorten(error.name, _LONGEST_VALUE)
    try:
        text = _traceback(error, hidden)
    except BaseException:
        # Formatting needs memory and descriptors, which the bot may have used up.
        text = _bare_traceback(error, folder) + fault["summary"] + "\n"
    fault["traceback"] = _shorten(text.replace(folder + "/", ""), _LONGEST_TRACEBACK)
    return fault


def summary(error: BaseException, folder: str) -> str:
    text = message(error).replace(folder + "/", "")
    return type(error).__name__ + (": " + text if text else "")


def message(error: BaseException) -> str:
    try:
        return str(error)
    except BaseException:
        return "<unprintable>"


def chain(error: "Any") -> "Iterator[BaseException]":
    """The error, then those that it was explicitly raised from or wraps."""
    for _ in range(_MOST_CHAINED):
        if not isinstance(error, BaseException):
            return
        yield error
        error = error.__cause__ or getattr(error, "reason", None)


def frames(error: BaseException) -> "Iterator[Any]":
    entry = error.__traceback__
    while entry is not None:
        yield entry
        entry = entry.tb_next


def is_debuggers_exit(error: BaseException) -> bool:
    """pdb raises BdbQuit or SystemExit, by its version, when it is quit or its input ends."""
    homes = [entry.tb_frame.f_globals.get("__name__") for entry in deque(frames(error), 1)]
    return type(error).__name__ in ("BdbQuit", "SystemExit") and homes in (["bdb"], ["pdb"])


def _kind(error: BaseException) -> str:
    if is_debuggers_exit(error):
        return "breakpoint"
    if isinstance(error, SystemExit):
        return "exit"
    for cause in chain(error):
        text = message(cause).lower()
        if isinstance(cause, (MemoryError, RecursionError)) and _is_too_complex(cause, text):
            return "too_complex"
        if isinstance(cause, MemoryError):
            return "memory"
        if isinstance(cause, (ImportError, OSError, RuntimeError)):
            if any(sign in text for sign in _OUT_OF_MEMORY):
                return "memory"
            if "can't start new thread" in text:
                return "threads"
        if isinstance(cause, OSError):
            if cause.errno in _LIMITS:
                return _LIMITS[cause.errno]
            if isinstance(cause, PermissionError) or type(cause).__name__ == "gaierror":
                return _refusal(cause)
        if _may_be_a_failed_write(cause) and any(sign in text for sign in _FAILED_WRITE):
            return "disk_full"
    is_missing = any(isinstance(cause, ModuleNotFoundError) for cause in chain(error))
    return "missing_module" if is_missing else "exception"


def _may_be_a_failed_write(error: BaseException) -> bool:
    """A bot may get over a failed write, and then slip in some ordinary way."""
    if isinstance(error, (OSError, RuntimeError)):
        return not isinstance(error, (RecursionError, NotImplementedError))
    return type(error).__module__ != "builtins"


def _is_too_complex(error: BaseException, text: str) -> bool:
    """Before Python 3.12 the parser's own limit on nesting is a bare MemoryError."""
    if isinstance(error, RecursionError):
        return "during compilation" in text
    if text or sys.version_info >= (3, 12):
        return "source too complex" in text
    try:
        import opcode

        innermost = deque(frames(error), 1)[0]
        code = innermost.tb_frame.f_code
        step = opcode.opname[code.co_code[innermost.tb_lasti]]
        with open(code.co_filename, "rb") as source:
            line = source.read(1 << 20).splitlines()[innermost.tb_lineno - 1]
    except (OSError, IndexError, MemoryError, ImportError):
        return False
    return step == "IMPORT_NAME" or ("CALL" in step and any(call in line for call in _COMPILES))


def _refusal(error: BaseException) -> str:
    modules = [str(e.tb_frame.f_globals.get("__name__")) + "." for e in frames(error)]
    for kind, names in (("process", _PROCESS_MODULES), ("network", _NETWORK_MODULES)):
        if any(module.startswith(name + ".") for module in modules for name in names):
            return "refused_" + kind
    return "refused_file" if getattr(error, "filename", None) else "refused_call"


def _traceback(error: BaseException, hidden: "Tuple[str, ...]") -> str:
    import traceback

    # The innermost only: formatting a runaway recursion would outlast the bot's clock.
    start = deque(frames(error), _MOST_FRAMES)[0]
    report = traceback.TracebackException(type(error), error, start, limit=_MOST_FRAMES)
    pending: List[Any] = [report]
    while pending:
        part = pending.pop()
        part.stack[:] = [
            frame
            for frame in part.stack
            if not frame.filename.startswith((_HARNESS_FOLDER, "<frozen importlib", *hidden))
        ]
        linked = [part.__cause__, part.__context__]
        linked += getattr(part, "exceptions", None) or []
        pending += [other for other in linked if other is not None]
    return "".join(report.format())


def _bare_traceback(error: BaseException, folder: str) -> str:
    innermost = deque(frames(error), _MOST_FRAMES)
    return "Traceback (most recent call last):\n" + "".join(
        '  File "%s", line %d, in %s\n' % (code.co_filename, line, code.co_name)
        for code, line in ((e.tb_frame.f_code, e.tb_lineno) for e in innermost)
        if code.co_filename.startswith(folder)
    )


def _shorten(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    return text[: longest // 2] + " ... " + text[-longest // 2 :]
