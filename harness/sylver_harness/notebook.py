"""Runs a notebook from top to bottom. Once the bot is defined, a cell that fails is passed over."""

import os
import re
import sys

from . import interrupt, modules, stand_ins
from .cell_timer import CellTimer, TooSlow
from .cells import Runner, cells_of
from .written_files import DEFINES_BOT, WrittenFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, Callable, Dict, List, Optional

    from .cells import Cell
    from .failed_cells import FailedCell
    from .magics import Magics
    from .wire import Message

_MOST_FAILED_CELLS = 20
_WRITES_FILE = re.compile(r"\s*%%(?:write)?file\b")
_CELL_MAGIC = re.compile(r"(\s*)%%(\S*) ?(.*)")
# A cell of one line may be a magic without its `%`, unless it assigns or calls something.
_MAYBE_MAGIC = re.compile(r"\s*(\w+)(?:[ \t]+([^\s=,].*))?\s*")
_MAGICS = frozenset(
    """alias autoreload automagic cat cd clear colors conda config copy cp dirs echo env hist
    history ldir less ll load load_ext ls lsmagic magic mamba man matplotlib micromamba mkdir more
    mv pdb pdef pdoc pfile pinfo pinfo2 pip popd pprint precision prun psearch psource pushd pwd
    pycat pylab quickref reload_ext reset rm rmdir run save set_env store sx system tb time timeit
    unalias unload_ext uv who who_ls whos xdel xmode""".split()
)


class Notebook:
    def __init__(self, module: "ModuleType", load: "Message", failed: "List[FailedCell]") -> None:
        self._module, self._failed = module, failed
        self.folder: str = load["folder"]
        self.names: Dict[str, Any] = module.__dict__
        # The notebook's own variables, and those of any script that `%run` is running.
        self.scopes = [self.names]
        self.written = WrittenFiles(self.names)
        self.runner = Runner()
        self._magics: Optional[Magics] = None
        self._is_in_side_work = False
        self._timer = CellTimer(load["startup"], self.folder, self._may_stop)

    def magics(self) -> "Magics":
        """This is the notebook's `get_ipython`."""
        if self._magics is None:
            from .magics import Magics

            self._magics = Magics(self)
        return self._magics

    def run(self, path: str) -> None:
        stand_ins.install(self.folder, self.magics)
        self.names["get_ipython"] = self.magics
        # As in Jupyter, `import` follows `%cd`, and a plot opens no window.
        sys.path.insert(1, "")
        os.environ["MPLBACKEND"] = "agg"
        self._cells = cells_of(path)
        defining = (cell for cell in reversed(self._cells) if DEFINES_BOT.search(cell.source))
        last_definition = next(defining, None)
        for cell in self._cells:
            self.cell = cell
            self._try(self._run_cell, _left_bot_undefined if cell is last_definition else None)
        bot_file = self.written.bot_file
        if bot_file and (self.written.replaces_own_bot() or not self._has_own_bot()):
            self._run_written_bot(bot_file, last_definition or self.cell)
        self._timer.close()

    def _run_written_bot(self, path: str, cell: "Cell") -> None:
        def run() -> None:
            self._run_written_helpers()
            modules.run(path, self._module)

        self.cell, self.written.bot_file = cell, None
        before = self._bots(self.names)
        self._try(run, lambda failed: self._bots(self.names) == before)

    def _try(
        self, work: "Callable[[], None]", lost_final_bot: "Optional[Callable[[FailedCell], bool]]"
    ) -> None:
        """`lost_final_bot` says whether a failure came before the bot's last definition."""
        try:
            self._timer.run(work)
        except BaseException as error:
            if not self._has_bot():
                raise
            failed = self._describe(error)
            # An earlier draft must not play just because this machine lacks a library.
            if failed.lack and lost_final_bot and lost_final_bot(failed):
                raise
            self._note(failed)

    def _describe(self, error: BaseException) -> "FailedCell":
        from .failed_cells import FailedCell

        return FailedCell(self.cell, error, self.folder, self._failed)

    def _note(self, failed: "FailedCell") -> None:
        is_new = all(earlier.cell is not failed.cell for earlier in self._failed)
        if is_new and len(self._failed) < _MOST_FAILED_CELLS:
            self._failed.append(failed)

    def _bots(self, names: "Dict[str, Any]") -> "List[object]":
        """Gives the functions and classes that could play."""
        classes = (value for value in list(names.values()) if isinstance(value, type))
        own = (one for one in classes if one.__module__ == self._module.__name__)
        bots: List[object] = [one for one in own if callable(getattr(one, "nextMove", None))]
        return bots + [names["nextMove"]] if callable(names.get("nextMove")) else bots

    def _has_own_bot(self) -> bool:
        return any(self._bots(names) for names in self.scopes)

    def _has_bot(self) -> bool:
        return self.written.bot_file is not None or self._has_own_bot()

    def _may_stop(self) -> bool:
        return self._is_in_side_work or self._has_bot()

    def side_work(self, work: "Callable[[], object]") -> None:
        """Runs code that the notebook may not need. If it is too slow, the cell goes on."""
        before, self._is_in_side_work = self._is_in_side_work, True
        try:
            work()
        except TooSlow as error:
            self._note(self._describe(error))
        finally:
            self._is_in_side_work = before
            interrupt.resume()

    def _run_cell(self) -> None:
        if not _WRITES_FILE.match(self.cell.source):
            self._run_written_helpers()
        self.run_source(self.cell.source, self.cell.path)

    def _run_written_helpers(self) -> None:
        """Adds what they define to the notebook's variables, and replaces none of those."""
        for path in self.written.take_helpers_in_use(self._cells):
            before = self.names.copy()
            try:
                self.side_work(lambda: modules.run(path, self._module))  # noqa: B023
            except (Exception, SystemExit):
                pass  # Jupyter only writes the file, so its errors are not the notebook's.
            self.names.update(before)

    def run_source(self, source: str, path: str) -> object:
        magic = _CELL_MAGIC.match(source)
        if magic:
            first_line = magic.group(1).count("\n") + 2
            name, line, body = magic.group(2), magic.group(3), source[magic.end() + 1 :]
            return self.magics().run_cell_magic(name, line, body, path, first_line)
        magic = _MAYBE_MAGIC.fullmatch(source)
        if magic and magic.group(1) in _MAGICS and magic.group(1) not in self.names:
            return self.magics().run_line_magic(magic.group(1), magic.group(2) or "")
        return self.runner.run(source, path, self.names)


def _left_bot_undefined(failed: "FailedCell") -> bool:
    return DEFINES_BOT.search(failed.skipped_code) is not None
