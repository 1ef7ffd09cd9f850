"""What is kept of a notebook's cell that failed and was passed over."""

import re
import sys

from . import faults
from .causes import explain
from .wire import json_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Dict, List

    from .cells import Cell

_LONGEST_SUMMARY = 200
_LONGEST_MODULE = 80
# The notebook is not to blame for these: it would have run on another machine.
_MACHINES_FAULTS = ("missing_module", "newer_python")


class FailedCell:
    """It does not keep the exception, whose frames may hold most of the bot's memory."""

    def __init__(
        self, cell: "Cell", error: BaseException, folder: str, earlier: "List[FailedCell]"
    ) -> None:
        self.cell = cell
        own = (e for e in faults.frames(error) if e.tb_frame.f_code.co_filename == cell.path)
        # This is 0 if the cell did not start, as after a syntax error.
        line: int = next((entry.tb_lineno for entry in own), 0)
        self.skipped_code = "\n".join(cell.source.split("\n")[max(line - 1, 0) :])
        self._summary = faults.summary(error, folder)[:_LONGEST_SUMMARY]
        if line:
            self._summary += ", at line %d" % line
        cause = inherited_cause(error, earlier) or explain(error, folder, sys.path)
        # What this machine lacks, if that is why the cell failed.
        self.lack = cause if cause.get("kind") in _MACHINES_FAULTS else {}

    def as_json(self) -> bytes:
        fields = {"summary": self._summary}
        if "module" in self.lack:
            fields["missing_module"] = self.lack["module"][:_LONGEST_MODULE]
        return b'{"cell":%d,%s' % (self.cell.number, json_object(fields)[1:])


def inherited_cause(error: BaseException, failed: "List[FailedCell]") -> "Dict[str, str]":
    """If a cell could not import `torch`, that also explains a later NameError for its names."""
    undefined = isinstance(error, NameError) and re.match(r"name '(\w+)'", faults.message(error))
    if not undefined:
        return {}
    mention = re.compile(r"\b%s\b" % undefined.group(1))
    return next((one.lack for one in failed if one.lack and mention.search(one.skipped_code)), {})
