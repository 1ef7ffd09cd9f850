"""Stops a bot's code with an exception that a bare `except:` in its loop cannot swallow."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, Iterator, NoReturn, Optional


def callers(frame: "Optional[FrameType]") -> "Iterator[FrameType]":
    while frame is not None:
        yield frame
        frame = frame.f_back


def stop(error: BaseException, folder: str) -> "NoReturn":
    """Raises `error` now, and again at the next line of the bot's code if that catches it."""

    def raise_again(frame: "FrameType", event: str, argument: object) -> "Any":
        if event == "line":
            raise error
        return raise_again

    for frame in callers(sys._getframe()):
        if frame.f_code.co_filename.startswith(folder):
            frame.f_trace = raise_again
    sys.settrace(_ignore_call)
    raise error


def resume() -> None:
    """Call this after catching the exception, so that later code runs at full speed."""
    if sys.gettrace() is _ignore_call:
        sys.settrace(None)


def _ignore_call(frame: "FrameType", event: str, argument: object) -> None:
    """Python calls a frame's own trace function only while a global one is set."""
