"""What a bot's `import` needs: its paths, seeded generators, and start-up hooks on demand."""

import builtins
import sys

from . import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, Callable, Dict, List, NoReturn, Optional

    from .wire import Message

_HARNESS_FOLDER = __file__.rpartition("/")[0]
_SEEDED_MODULES = ("random", "numpy.random", "sympy", "torch")
_LIBRARIES = ("numericalSemigroupLite", "sylver_rules")


def find_on_path(name: str, path: "Any" = None) -> "Optional[ModuleSpec]":
    """Finds a module as Python would without the finders of this file."""
    for finder in sys.meta_path:
        is_ours = isinstance(finder, (_AfterImport, _HookRunner, _LibraryFinder))
        if not is_ours and hasattr(finder, "find_spec"):
            spec = finder.find_spec(name, path)
            if spec is not None:
                return spec
    return None


class Seeder:
    """Seeds each generator as it is imported: most of a short game would go on `random`."""

    _seed = 0

    def reseed(self, seed: int) -> None:
        self._seed = seed
        for name in _SEEDED_MODULES:
            if name in sys.modules:
                self.apply(sys.modules[name])

    def apply(self, module: "ModuleType") -> None:
        name = module.__name__
        owner: object = module
        if name == "sympy":
            owner = sys.modules.get("sympy.core.random")
        elif name == "torch":
            owner = getattr(module, "default_generator", None)
        # A bot's own module of the same name need not have this function.
        seed = getattr(owner, "manual_seed" if name == "torch" else "seed", None)
        if seed is not None:
            seed(self._seed % 2**32 if name == "numpy.random" else self._seed)


_SEEDER = Seeder()


def _import_numpys_generators(numpy: "ModuleType") -> None:
    """numpy leaves this until its first use, which would be on the clock and slow in every fork."""
    if hasattr(numpy, "ndarray"):
        __import__("numpy.random")


def _fall_back_on_thread_locks(context: "ModuleType") -> None:
    """`ThreadPool` asks for a lock between processes, which needs shared memory. A bot has one."""
    between_processes = context.BaseContext.Lock

    def Lock(self: object) -> object:
        try:
            return between_processes(self)
        except OSError:
            import threading

            return threading.Lock()

    context.BaseContext.Lock = Lock


class _AfterImport:
    """Adjusts some modules as they are imported."""

    def __init__(self, steps: "Dict[str, Callable[[ModuleType], None]]") -> None:
        self._steps = steps

    def find_spec(self, name: str, path: "Any", target: "Any" = None) -> "Optional[ModuleSpec]":
        spec = find_on_path(name, path) if name in self._steps else None
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_adjust(module: "ModuleType") -> None:
                execute(module)
                if module.__name__ == name:
                    self._steps[name](module)

            spec.loader.exec_module = execute_and_adjust  # type: ignore[method-assign]
        return spec


class _LibraryFinder:
    """The bot's own copy of one of our libraries, else the judge's. An installed one may differ."""

    def __init__(self, installed: "List[str]", harness_folder: str) -> None:
        self._not_own = {*installed, harness_folder}
        self._harness_folder = harness_folder

    def find_spec(self, name: str, path: "Any", target: "Any" = None) -> "Optional[ModuleSpec]":
        if name not in _LIBRARIES:
            return None
        own = [folder for folder in sys.path if folder not in self._not_own]
        return find_on_path(name, [*own, self._harness_folder])


class _HookRunner:
    """Runs the hooks of .pth and .start files once a bot asks for a module that is missing.

    They can take 50 ms, and exist to supply such modules (setuptools' distutils, say).
    """

    own_folder = ""

    def __init__(self, hooks: "List[List[str]]") -> None:
        self._hooks = hooks

    def find_spec(self, name: str, path: "Any", target: "Any" = None) -> "Optional[ModuleSpec]":
        if not self._hooks or path is not None or not self._asked_by_bot_or_package():
            return None
        hooks, self._hooks = self._hooks, []
        # Hooks read `sitedir` from their caller's frame.
        for sitedir, line in hooks:  # noqa: B007
            try:
                exec(line, {"sys": sys})
            except Exception:
                continue
        return find_on_path(name)

    def _asked_by_bot_or_package(self) -> bool:
        """The standard library often tries modules of other platforms, and expects to fail."""
        frame = _own_frame()
        asker = __file__
        while frame is not None and (asker.startswith(_HARNESS_FOLDER) or "importlib" in asker):
            asker, frame = frame.f_code.co_filename, frame.f_back
        return asker.startswith(self.own_folder) or "-packages/" in asker


def _own_frame() -> "Any":
    try:
        raise LookupError
    except LookupError as error:
        return getattr(error.__traceback__, "tb_frame", None)


def _exit(code: object = None) -> "NoReturn":
    raise SystemExit(code)


class _FromSite:
    """One of the builtins that `site` adds, which is imported only if a bot uses one."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _real(self) -> "Any":
        import site

        site.sethelper()
        site.setcopyright()
        return getattr(builtins, self._name)

    def __call__(self, *args: "Any", **kwargs: "Any") -> "Any":
        return self._real()(*args, **kwargs)

    def __repr__(self) -> str:
        return repr(self._real())


def _install(load: "Message") -> None:
    """Restores what starting Python with -S left out."""
    harness_folder = sys.path[0]
    sys.path[:] = [*load["path"], harness_folder]
    sys.prefix = sys.exec_prefix = load["prefix"]
    builtins.__dict__.update(exit=_exit, quit=_exit)
    for name in ("help", "copyright", "credits", "license"):
        setattr(builtins, name, _FromSite(name))
    clock.install()
    steps = {
        **dict.fromkeys(_SEEDED_MODULES, _SEEDER.apply),
        "datetime": clock.adjust_datetime,
        "multiprocessing.context": _fall_back_on_thread_locks,
        "numpy": _import_numpys_generators,
    }
    sys.meta_path.insert(0, _AfterImport(steps))
    sys.meta_path.insert(1, _LibraryFinder(load["path"], harness_folder))
    sys.meta_path.append(_HookRunner(load["hooks"]))


def prepare(load: "Message") -> Seeder:
    """A forked process has had the template's, and only its folder, seed and parameters are new."""
    if load.get("params"):
        import os

        os.environ.update(load["params"])
    if not _HookRunner.own_folder:
        _install(load)
    _HookRunner.own_folder = load["folder"]
    if "bytecode" in load:
        from .bytecode import read_from

        read_from(load["bytecode"])
    _SEEDER.reseed(load["seed"])
    return _SEEDER
