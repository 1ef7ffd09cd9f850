"""Stand-ins for the modules that only show things in Jupyter or Colab.

Only the bot's own code is given them. A library such as matplotlib looks for IPython in
`sys.modules` or for `get_ipython` among the builtins, finds neither, and acts as in a script.
"""

import builtins
import sys

from .imports import find_on_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, Callable, Dict, Iterator, Optional, Sequence

_PACKAGES = ("IPython", "google.colab", "ipywidgets", "matplotlib_inline")
# These parts of tqdm fail outside a notebook, even if tqdm is installed.
_NOTEBOOK_BARS = ("tqdm.notebook", "tqdm.autonotebook", "tqdm.tqdm_notebook", "tqdm.tnrange")
_STAR_NAMES = """Audio Button Checkbox Code Dropdown FileLink FloatSlider FloatText HBox HTML IFrame
    Image IntProgress IntSlider IntText JSON Javascript Label Latex Layout Markdown Math Output
    Pretty SVG Text VBox Video YouTubeVideo clear_output display display_html display_latex
    display_markdown fixed interact interact_manual interactive update_display widgets""".split()


class Idle:
    """Has every attribute and takes every call. It can be a decorator or a base class too."""

    # The attributes that really do something, by name.
    working: "Dict[str, object]" = {}
    __version__ = "0"

    def __init__(self, *args: object, **options: object) -> None:
        self.__dict__.update(options)

    def __getattr__(self, name: str) -> object:
        if name == "__all__":
            return _STAR_NAMES
        if name.startswith("_"):
            raise AttributeError(name)
        return self.__dict__.setdefault(name, Idle.working.get(name) or Idle())

    def __call__(self, *args: object, **options: object) -> object:
        return args[0] if args and callable(args[0]) else Idle(**options)

    def __getitem__(self, key: object) -> "Idle":
        return Idle()

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def __iter__(self) -> "Iterator[object]":
        return iter(())

    def __enter__(self) -> "Idle":
        return self

    def __exit__(self, *details: object) -> None:
        pass

    def __mro_entries__(self, bases: object) -> object:
        return (Idle,)


class _ProgressBar(Idle):
    def __init__(self, iterable: "Any" = (), *args: object, **options: object) -> None:
        super().__init__(n=0, **options)
        self._iterable = iterable

    def __iter__(self) -> "Iterator[object]":
        yield from self._iterable

    def __len__(self) -> int:
        return len(self._iterable)

    def __bool__(self) -> bool:
        return True

    write = staticmethod(print)


def _range_with_bar(*limits: int, **options: object) -> _ProgressBar:
    return _ProgressBar(range(*limits), **options)


def _display(*values: object, **options: object) -> Idle:
    print(*values)
    return Idle()


def _has_stand_in(module: str, members: "Sequence[str]") -> bool:
    if module.partition(".")[0] == "tqdm" and find_on_path("tqdm") is None:
        return True
    wanted = [module + "."] + ["%s.%s." % (module, member) for member in members]
    return any(one.startswith(name + ".") for one in wanted for name in _PACKAGES + _NOTEBOOK_BARS)


class _OwnModules:
    """Gives `get_ipython` to each module of the bot's, which may be an exported notebook too."""

    def __init__(self, folder: str, get_ipython: object) -> None:
        self._folder, self._get_ipython = folder, get_ipython

    def find_spec(self, name: str, path: "Any", target: "Any" = None) -> "Optional[ModuleSpec]":
        from importlib.machinery import PathFinder, SourceFileLoader

        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            if spec.loader.path.startswith(self._folder):
                vars(spec.loader)["create_module"] = self._create_module
        return spec

    def _create_module(self, spec: "ModuleSpec") -> "ModuleType":
        module = type(sys)(spec.name)
        vars(module)["get_ipython"] = self._get_ipython
        return module


def install(folder: str, get_ipython: "Callable[[], Any]") -> None:
    from importlib.machinery import PathFinder

    real_import, packages = builtins.__import__, Idle()

    def import_module(
        name: str, globals: "Any" = None, locals: "Any" = None, fromlist: "Any" = (), level: int = 0
    ) -> object:
        is_own = isinstance(globals, dict) and str(globals.get("__file__")).startswith(folder)
        if level or not is_own or not _has_stand_in(name, fromlist or ()):
            return real_import(name, globals, locals, fromlist, level)
        top, *parts = name.split(".")
        module = vars(packages).setdefault(top, Idle())
        for part in parts if fromlist else ():
            module = getattr(module, part)
        return module

    def register_magic(function: object) -> object:
        return get_ipython().register_magic_function(function)

    Idle.working.update(display=_display, get_ipython=get_ipython)
    Idle.working.update(register_line_magic=register_magic)
    Idle.working.update(tqdm=_ProgressBar, tqdm_notebook=_ProgressBar)
    Idle.working.update(trange=_range_with_bar, tnrange=_range_with_bar)
    # `IPython.display` is a module, and only the `display` inside it is the function.
    ipython = Idle(display=Idle(), core=Idle(display=Idle()), lib=Idle(display=Idle()))
    vars(packages)["IPython"] = ipython
    builtins.__dict__.update(__import__=import_module, display=_display)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _OwnModules(folder, get_ipython))
