"""What `get_ipython()` returns: the magics that change a notebook's variables or files.

Any other magic does nothing, since it only shows something or sets Jupyter up.
"""

import getopt
import io
import os
import re
import sys
import textwrap
from contextlib import redirect_stderr, redirect_stdout
from importlib import invalidate_caches
from importlib.util import find_spec

from .cells import cells_of, read_text
from .shell import Shell, words_of
from .stand_ins import Idle
from .written_files import DEFINES_BOT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Dict, List, Match

    from .notebook import Notebook

    Names = Dict[str, Any]

_SHELL_ALIASES = ("cat", "cp", "echo", "ls", "mkdir", "mv", "rm", "rmdir")
_SHELL_CELLS = ("bash", "sh", "shell", "system", "sx", "!")
_VARIABLE = re.compile(r"\{\{|\}\}|\$\$|\$([\w.]*\w)|\{([^{}]+)\}")
# The options of `%timeit` and `%prun`. Those in the first group take a value.
_TIMING_OPTIONS = re.compile(r"\s*(?:(?:-[nrpslTDv] *\S+|-[tcqo]+)(?:\s+|$))*")
_COMMAND_LINE = re.compile(r"^([ \t]*(?:\w+ *= *)?)(!|%(?=[a-z]))(.*)", re.MULTILINE)
_NO_FILE = "<magic>"


class Lines(list):  # type: ignore[type-arg]
    """What `files = !ls` gives."""

    @property
    def s(self) -> str:
        return " ".join(self)

    @property
    def n(self) -> str:
        return "\n".join(self)


class Magics(Idle):
    def __init__(self, notebook: "Notebook") -> None:
        self._notebook = notebook
        self.user_ns = notebook.names
        self._shell = Shell(notebook.folder, self._run_python)
        self._registered: Dict[str, Callable[[str], object]] = {}
        self._folders: List[str] = []

    def register_magic_function(
        self, function: "Any", magic_kind: str = "line", magic_name: str = ""
    ) -> object:
        if isinstance(function, str):
            return lambda named: self.register_magic_function(named, magic_kind, function)
        self._registered[magic_name or function.__name__] = function
        return function

    def system(self, command: str) -> None:
        print(self._shell.run(_expanded(command, self._callers_names())), end="")

    def getoutput(self, command: str) -> Lines:
        return Lines(self._shell.run(_expanded(command, self._callers_names())).splitlines())

    def magic(self, line: str) -> object:
        name, _, arguments = line.lstrip("%").partition(" ")
        return self.run_line_magic(name, arguments)

    def run_cell(self, source: str) -> object:
        return self._notebook.run_source(_as_python(source), _NO_FILE)

    def _callers_names(self) -> "Names":
        """Gives the variables that the magic's line can see. Those of a function are a copy."""
        frame: Any = sys._getframe()
        while frame.f_back and frame.f_globals is globals():
            frame = frame.f_back
        if not str(frame.f_globals.get("__file__")).startswith(self._notebook.folder):
            return self.user_ns
        names: Names = frame.f_globals
        return names if frame.f_locals is names else {**names, **frame.f_locals}

    def run_line_magic(self, name: str, line: str) -> object:
        if name in ("time", "prun"):
            source = _as_python(_without_options(line))
            return self._notebook.runner.run(source, _NO_FILE, self._callers_names())
        if name == "timeit":
            return self._time_once(_without_options(line), _NO_FILE)
        line = _expanded(line, self._callers_names()).strip()
        if name in self._registered:
            return self._registered[name](line)
        if name in _SHELL_ALIASES:
            print(self._shell.run(name + " " + line), end="")
        elif name in ("sx", "system"):
            return Lines(self._shell.run(line).splitlines())
        elif name in ("cd", "pushd", "popd"):
            self._change_folder(name, line)
        elif name == "pwd":
            return os.getcwd()
        elif name in ("env", "set_env"):
            return _environment(line)
        elif name == "run":
            self._run_file(words_of(line))
        elif name == "aimport" and line[:1].isalpha():
            self.run_cell("import " + line)
        elif name == "pylab":
            self.run_cell("import numpy, numpy as np, matplotlib, matplotlib.pyplot as plt")
            self.run_cell("from pylab import *\nfrom numpy import *")
        else:
            return Idle()
        return None

    def run_cell_magic(
        self, name: str, line: str, body: str, path: str = _NO_FILE, first_line: int = 1
    ) -> object:
        # Only an exported script passes a body whose magics the judge has not rewritten.
        python = "\n" * (first_line - 1) + (_as_python(body) if path == _NO_FILE else body)
        if name in ("time", "prun", "python", "python3"):
            return self._notebook.run_source(python, path)
        if name == "timeit":
            return self._time_once(python, path, setup=_without_options(line))
        line = _expanded(line, self._callers_names())
        if name == "capture":
            self._capture(words_of(line), python, path)
        elif name in ("writefile", "file"):
            self._write_file(words_of(line), body)
        elif name in _SHELL_CELLS:
            print(self._shell.run(body), end="")
        return None

    def _time_once(self, source: str, path: str, setup: str = "") -> Idle:
        """Jupyter repeats the code for seconds. Once is enough to fill any table that it fills."""
        from timeit import default_timer

        names, run = self._callers_names().copy(), self._notebook.runner.run
        run(setup, _NO_FILE, names)
        started = default_timer()
        self._notebook.side_work(lambda: run(source, path, names))
        took = default_timer() - started
        runs = {"timings": [took], "all_runs": [took], "loops": 1, "repeat": 1}
        return Idle(average=took, best=took, worst=took, stdev=0.0, **runs)

    def _capture(self, words: "List[str]", source: str, path: str) -> None:
        out, err = io.StringIO(), io.StringIO()
        try:
            with redirect_stdout(out), redirect_stderr(err):
                self._notebook.run_source(source, path)
        finally:
            for name in (word for word in words if not word.startswith("-")):
                self.user_ns[name] = Idle(stdout=out.getvalue(), stderr=err.getvalue(), outputs=[])

    def _change_folder(self, magic: str, line: str) -> None:
        """As in Jupyter, a folder that does not exist is no error."""
        here = os.getcwd()
        wanted = " ".join(word for word in words_of(line) if word != "-q")
        if magic == "popd" or wanted == "-":
            wanted = self._folders.pop() if self._folders else here
        elif self._shell.is_own(wanted):
            self._folders.append(here)
        if self._shell.is_own(wanted) and os.path.isdir(wanted):
            os.chdir(wanted)

    def _write_file(self, words: "List[str]", text: str) -> None:
        name = " ".join(word for word in words if word not in ("-a", "--append"))
        # A path such as /content/bot.py belongs to the author's machine.
        path = os.path.abspath(name if self._shell.is_own(name) else os.path.basename(name))
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "a" if {"-a", "--append"} & set(words) else "w", encoding="utf-8") as file:
            file.write(text if text.endswith("\n") else text + "\n")
        invalidate_caches()
        if path.endswith(".py"):
            self._notebook.written.note(path, self._notebook.cell)

    def _run_file(self, words: "List[str]") -> None:
        pairs, arguments = getopt.getopt(words, "nidtN:b:pD:l:rs:T:em:G")
        options = dict(pairs)
        if "-m" in options:
            arguments.insert(0, _file_of_module(options["-m"]))
        named = arguments[0] if self._shell.is_own(arguments[0]) else os.path.basename(arguments[0])
        found = (named + ending for ending in (".py", ".ipynb", ""))
        path = os.path.abspath(next(filter(os.path.exists, found), named))
        if os.path.isdir(path):
            for cell in cells_of(path):
                self._notebook.run_source(cell.source, cell.path)
            return
        # The main block of a bot's own file never runs, and its classes count as the notebook's.
        is_main = "-n" not in options and not DEFINES_BOT.search(read_text(path))
        names: Names = self.user_ns if "-i" in options else {"get_ipython": self._notebook.magics}
        own = {key: self.user_ns[key] for key in ("__name__", "__file__")}
        names.update(__name__="__main__" if is_main else own["__name__"], __file__=path)
        self._notebook.scopes.append(names)
        try:
            self._run_script([path, *arguments[1:]], names)
        finally:
            self._notebook.scopes.pop()
            self.user_ns.update(names, **own)

    def _run_python(self, arguments: "List[str]") -> None:
        """`!python make_book.py` runs in this process, since a bot cannot start another."""
        path = os.path.abspath(arguments[0])
        if not DEFINES_BOT.search(read_text(path)):
            self._run_script([path, *arguments[1:]], {"__name__": "__main__", "__file__": path})

    def _run_script(self, arguments: "List[str]", names: "Names") -> None:
        with open(arguments[0], "rb") as file:
            code = compile(file.read(), arguments[0], "exec", dont_inherit=True)
        own_arguments, sys.argv = sys.argv, arguments
        sys.path.append(os.path.dirname(arguments[0]))
        try:
            self._notebook.side_work(lambda: exec(code, names))
        except (SystemExit, EOFError):
            pass  # It has ended, or has come to the part that talks to a person.
        finally:
            sys.argv = own_arguments


def _file_of_module(name: str) -> str:
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named %r" % name, name=name)
    return spec.origin


def _without_options(line: str) -> str:
    return _TIMING_OPTIONS.sub("", line, count=1)


def _expanded(text: str, names: "Names") -> str:
    """Fills in `$name` and `{expression}`. If one of them fails, the text stays as it was."""

    def value(found: "Match[str]") -> str:
        expression = found.group(1) or found.group(2)
        return str(eval(expression, names)) if expression else found.group()[0]

    try:
        return _VARIABLE.sub(value, text)
    except Exception:
        return text


def _environment(line: str) -> object:
    if not line:
        return dict(os.environ)
    name, *value = re.split(r"\s*=\s*|\s+", line, maxsplit=1)
    if not value:
        return os.environ.get(name)
    os.environ[name] = value[0]
    return None


def _as_python(source: str) -> str:
    """Rewrites the magics in code that comes as a string, unless it is Python already."""

    def call(found: "Match[str]") -> str:
        start, escape, command = found.groups()
        method = "magic" if escape == "%" else "getoutput" if "=" in start else "system"
        return "%sget_ipython().%s(%r)" % (start, method, command)

    source = textwrap.dedent(source)
    try:
        compile(source, _NO_FILE, "exec", dont_inherit=True)
    except SyntaxError:
        return _COMMAND_LINE.sub(call, source)
    return source
