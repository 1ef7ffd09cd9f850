"""JSON lines to and from the judge, out of reach of the bot's `print` and `input`."""

import posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Dict, Tuple

    Message = Dict[str, Any]

# The judge reads this status as "the bot closed the harness's pipes".
EXIT_PIPE_LOST = 86


class _ScannerSettings:
    strict = True
    object_hook = object_pairs_hook = parse_constant = None
    parse_float = float
    parse_int = int


def _json_scanner() -> "Callable[[str, int], Tuple[Any, int]]":
    """The C scanner alone: importing `json` doubles the interpreter's start-up."""
    try:
        from _json import make_scanner
    except ImportError:
        from json import JSONDecoder

        return JSONDecoder().raw_decode
    return make_scanner(_ScannerSettings)  # type: ignore[arg-type]


class Wire:
    """Takes over stdin and stdout. The bot gets an empty stdin, and prints to stderr."""

    def __init__(self) -> None:
        self._read_line = open(posix.dup(0), "rb", 1 << 16).readline
        self._replies = posix.dup(1)
        self._scan = _json_scanner()
        nothing = posix.open("/dev/null", posix.O_RDONLY)
        posix.dup2(nothing, 0)
        posix.close(nothing)
        posix.dup2(2, 1)

    def receive(self) -> "Message":
        try:
            line = self._read_line()
        except OSError:
            line = b""
        if not line:
            posix._exit(EXIT_PIPE_LOST)
        message: Message = self._scan(line.decode(), 0)[0]
        return message

    def send_line(self, line: bytes) -> None:
        try:
            while line:
                line = line[posix.write(self._replies, line) :]
        except OSError:
            posix._exit(EXIT_PIPE_LOST)

    def send_fault(self, turn: int, fault: "Dict[str, str]") -> None:
        fields = b",".join(_quote(key) + b":" + _quote(fault[key]) for key in fault)
        self.send_line(b'{"turn":%d,"fault":{%s}}\n' % (turn, fields))


_ESCAPES = {code: "\\u%04x" % code for code in (*range(32), ord('"'), ord("\\"))}
_ESCAPES.update({ord("\n"): "\\n", ord('"'): '\\"'})


def _quote(text: str) -> bytes:
    # A lone surrogate has no UTF-8 form, and becomes a question mark.
    return b'"' + text.translate(_ESCAPES).encode("utf-8", "replace") + b'"'
