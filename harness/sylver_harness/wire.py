"""JSON lines to and from the judge, out of reach of the bot's `print` and `input`."""

import posix
from posix import read, write

from . import BUILTINS as __builtins__  # type: ignore[no-redef]  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Dict, NoReturn, Tuple

    Message = Dict[str, Any]

# Python takes so small a block from its own pools.
_USUAL_LINE = 448


class _ScannerSettings:
    strict = True
    array_hook = object_hook = object_pairs_hook = parse_constant = None
    parse_float = float
    parse_int = int


def json_scanner() -> "Callable[[str, int], Tuple[Any, int]]":
    """The C scanner alone, if it is as expected: importing `json` doubles Python's start-up."""
    try:
        from _json import make_scanner

        return make_scanner(_ScannerSettings)  # type: ignore[arg-type]
    except (ImportError, AttributeError, TypeError):
        from json import JSONDecoder

        return JSONDecoder().raw_decode


def read_line(descriptor: int) -> bytes:
    """Empty at the end. The judge sends one line at a time, so this needs no costly buffer."""
    line = read(descriptor, _USUAL_LINE)
    if line[-1:] == b"\n":
        return line
    parts = [line]
    while parts[-1] and parts[-1][-1:] != b"\n":
        parts.append(read(descriptor, 1 << 16))
    return b"".join(parts) if parts[-1] else b""


class Wire:
    """Takes over stdin and stdout. The bot gets an empty stdin, and prints to stderr."""

    def __init__(self) -> None:
        self._requests = posix.dup(0)
        self._replies = posix.dup(1)
        self._scan = json_scanner()
        self._judge = posix.getppid()
        nothing = posix.open("/dev/null", posix.O_RDONLY)
        posix.dup2(nothing, 0)
        posix.close(nothing)
        posix.dup2(2, 1)

    def receive(self) -> "Message":
        try:
            line = read_line(self._requests)
        except OSError:
            line = b""
        if not line:
            self._hang_up()
        message: Message = self._scan(line.decode(), 0)[0]
        return message

    def send_line(self, line: bytes) -> None:
        try:
            while line:
                line = line[write(self._replies, line) :]
        except OSError:
            self._hang_up()

    def _hang_up(self) -> "NoReturn":
        """Lives on without its pipes, because a bot could choose any exit status too."""
        import time

        posix.closerange(self._replies, self._replies + 1)
        while posix.getppid() == self._judge:
            time.sleep(0.1)
        posix._exit(1)


def json_object(fields: "Dict[str, str]") -> bytes:
    return b"{%s}" % b",".join(json_string(key) + b":" + json_string(fields[key]) for key in fields)


_ESCAPES = {code: "\\u%04x" % code for code in (*range(32), ord('"'), ord("\\"))}
_ESCAPES.update({ord("\n"): "\\n", ord('"'): '\\"'})


def json_string(text: str) -> bytes:
    # A lone surrogate has no UTF-8 form, and becomes a question mark.
    return b'"' + text.translate(_ESCAPES).encode("utf-8", "replace") + b'"'
