"""Finds out why code that ran on its author's machine fails here. Imported only after a failure."""

import os
import re
import sys
from collections import deque

from . import faults
from .newer_python import needed_by_error, needed_by_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Dict, Iterable, List, Optional

_LONGEST_SOURCE = 1 << 20
# Their spelling is known even where they are not installed.
_COMMON_LIBRARIES = """matplotlib networkx numba numpy pandas scipy seaborn sklearn sympy
    tensorflow torch tqdm""".split()
_NO_SUCH_MEMBER = re.compile(r"cannot import name '(\w+)'")


def explain(error: BaseException, folder: str, search_path: "List[str]") -> "Dict[str, str]":
    """Gives a fault's `kind` with its `detail` or `module`, or nothing for an ordinary error."""
    for cause in faults.chain(error):
        text = faults.message(cause)
        needed = needed_by_error(cause, text, _failing_line(cause, folder))
        if isinstance(cause, (SyntaxError, ValueError)):
            file = _file_in_other_encoding(cause, text, folder)
            if file:
                return {"kind": "source_encoding", "detail": file[len(folder) + 1 :]}
        if isinstance(cause, SyntaxError):
            needed = needed_by_source(_source_with_error(cause, folder))
        if needed:
            return {"kind": "newer_python", "detail": needed}
        if isinstance(cause, UnicodeDecodeError) and cause.encoding == "utf-8":
            return {"kind": "data_encoding"}
        if isinstance(cause, ImportError) and isinstance(cause.name, str):
            member = _NO_SUCH_MEMBER.match(text)
            module = cause.name + "." + member.group(1) if member else cause.name
            spelling = _other_spelling(module, search_path)
            if spelling:
                return {"kind": "wrong_case", "detail": spelling}
            if isinstance(cause, ModuleNotFoundError):
                return {"kind": "missing_module", "module": module}
    return {}


def lacked_input(error: BaseException, folder: str, has_read_stdin: bool) -> bool:
    """Whether the error is what code raises when it expects a line of input and gets none."""
    # PyPy's reads cannot be watched, so the failing line counts as evidence too.
    reads = has_read_stdin or re.search(r"\binput\(|\bsys\.stdin\b", _failing_line(error, folder))
    return bool(reads) and isinstance(error, (EOFError, ValueError, IndexError, StopIteration))


def _read(path: str, most: int = _LONGEST_SOURCE) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(most)
    except OSError:
        return b""


def _line(path: str, number: int) -> bytes:
    return b"".join(_read(path).splitlines()[number - 1 : number])


def _python_files(folder: str) -> "Iterable[str]":
    paths = (top + "/" + name for top, _, names in os.walk(folder) for name in sorted(names))
    return (path for path in paths if path.endswith(".py"))


def _source_with_error(error: SyntaxError, folder: str) -> str:
    paths: Iterable[str] = [str(error.filename)]
    # Before version 3.9, Python does not say which file a faulty f-string is in.
    if error.filename == "<fstring>":
        paths = _python_files(folder)
    own = (_read(path) for path in paths if path.startswith(folder))
    return b"\n".join(own)[:_LONGEST_SOURCE].decode(errors="replace")


def _failing_line(error: BaseException, folder: str) -> str:
    """Gives the innermost line of the bot's own code."""
    places = ((e.tb_frame.f_code.co_filename, e.tb_lineno) for e in faults.frames(error))
    own = deque((place for place in places if place[0].startswith(folder)), 1)
    return _line(*own[-1]).decode(errors="replace") if own else ""


def _file_in_other_encoding(error: BaseException, text: str, folder: str) -> "Optional[str]":
    if "null bytes" in text:
        # Python does not say which file had them. UTF-16 has one in nearly every character.
        return next(filter(_is_utf16, _python_files(folder)), None)
    path = str(getattr(error, "filename", ""))
    if not path.startswith(folder) or not path.endswith(".py"):
        return None
    source = _read(path)
    if _is_utf16(path):
        return path
    if not _is_utf8(source) and "utf-8" in text.lower():
        return path
    # Python ignores a bad byte in a comment, and any if the file declares its encoding.
    code = _line(path, getattr(error, "lineno", None) or 1).partition(b"#")[0]
    is_declared = re.match(rb"(?:.*\n)?[ \t]*#.*coding[:=]", source)
    return None if is_declared or _is_utf8(code) else path


def _is_utf16(path: str) -> bool:
    return _read(path, 2) in (b"\xff\xfe", b"\xfe\xff")


def _is_utf8(source: bytes) -> bool:
    return source.decode(errors="ignore").encode() == source


def _other_spelling(module: str, search_path: "List[str]") -> "Optional[str]":
    """Finds a module whose name differs from this one only in its capital letters."""
    package, dot, name = module.rpartition(".")
    if package:
        known = list(_modules_in(getattr(sys.modules.get(package), "__path__", ())))
    else:
        known = [*_modules_in(search_path), *sys.builtin_module_names, *_COMMON_LIBRARIES]
    alike = (other for other in known if other != name and other.lower() == name.lower())
    return next((package + dot + other for other in alike), None)


def _modules_in(folders: "Iterable[str]") -> "Iterable[str]":
    for folder in folders:
        try:
            entries = list(os.scandir(folder or "."))
        except OSError:
            continue
        for entry in entries:
            if entry.name.endswith((".py", ".so")):
                yield entry.name.partition(".")[0]
            elif entry.is_dir():
                yield entry.name
