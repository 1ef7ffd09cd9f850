"""Stand-ins for what Jupyter and Colab give a notebook. None of them does anything."""

import builtins
import sys

from .imports import find_on_path

_MODULES = ("google.colab", "google.colab.drive", "google.colab.files", "IPython.display")


class _Idle(type(sys)):  # type: ignore[misc]
    """Has every attribute, and takes every call."""

    def __getattr__(self, name: str) -> "_Idle":
        if name.startswith("__"):
            raise AttributeError(name)
        return _Idle(name)

    def __call__(self, *args: object, **kwargs: object) -> "_Idle":
        return self

    def __iter__(self) -> object:
        return iter(())


def _display(*values: object, **options: object) -> None:
    print(*values)


def provide_jupyter() -> None:
    builtins.__dict__.update(display=_display, get_ipython=_Idle("get_ipython"))
    # The real IPython takes a second to import, and `google` may hold real libraries too.
    stand_ins = [*_MODULES, "IPython"] + ["google"] * (find_on_path("google") is None)
    sys.modules.update({name: _Idle(name) for name in stand_ins})
