"""The conversation with the judge, in a process of its own."""

from . import BUILTINS as __builtins__  # type: ignore[no-redef]  # noqa: F401
from .session import GREETING, Reserve, Session, show_stack_when_asked
from .wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Optional


def serve(reserve: "Optional[Reserve]" = None) -> None:
    """A template makes one reserve for all its forks, since that touches every module."""
    # All that can fail without a bot comes before the greeting, where the judge takes the blame.
    wire = Wire()
    reserve = reserve or Reserve()
    reserve.hold_files()
    session = Session()
    show_stack_when_asked()
    wire.send_line(GREETING)
    load = wire.receive()["load"]
    try:
        wire.send_line(session.load(load))
        while True:
            wire.send_line(session.play(wire.receive()))
    except BaseException as error:
        ending = error
    wire.send_line(session.fault(ending, reserve))
    # The judge looks at the process before it ends it.
    wire.receive()
