"""The Python files that a notebook writes with `%%writefile`."""

import os
import re

from .cells import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, List, Optional, Tuple

    from .cells import Cell

DEFINES_BOT = re.compile(r"^(?:[ \t]*def[ \t]+nextMove\b|nextMove[ \t]*=)", re.MULTILINE)
_DEFINED_NAME = re.compile(r"^(?:def |class |(?=\w+ *=))(\w+)", re.MULTILINE)
_USUAL_NAMES = ("bot.py", "myownbot.py")


class WrittenFiles:
    def __init__(self, names: "Dict[str, Any]") -> None:
        self._names = names
        self.bot_file: Optional[str] = None
        self._entries_when_written = self._entries()
        # Each file that has not been run since it was written, and the cells that wrote it.
        self._helpers: Dict[str, List[Cell]] = {}

    def _entries(self) -> "Tuple[object, object]":
        return self._names.get("nextMove"), self._names.get("myBot")

    def note(self, path: str, cell: "Cell") -> None:
        if not DEFINES_BOT.search(read_text(path)):
            self._helpers.setdefault(path, []).append(cell)
            return
        self._helpers.pop(path, None)
        if _has_usual_name(path) or not _has_usual_name(self.bot_file or ""):
            self.bot_file, self._entries_when_written = path, self._entries()

    def replaces_own_bot(self) -> bool:
        """Whether the notebook wrote bot.py, and has not defined or imported a bot since."""
        is_latest = self._entries() == self._entries_when_written
        return is_latest and _has_usual_name(self.bot_file or "")

    def take_helpers_in_use(self, cells: "List[Cell]") -> "List[str]":
        """Gives the newly written files whose functions or variables another cell mentions.

        People add `%%writefile` to a cell that they have run, and go on using what it defined.
        """
        helpers, self._helpers = self._helpers, {}
        in_use = []
        for path, writers in helpers.items():
            others = "\n".join(cell.source for cell in cells if cell not in writers)
            defined = _DEFINED_NAME.findall(read_text(path)) if os.path.isfile(path) else []
            if set(defined).intersection(re.findall(r"(?<![\w.])\w+", others)):
                in_use.append(path)
        return in_use


def _has_usual_name(path: str) -> bool:
    return os.path.basename(path).lower() in _USUAL_NAMES
