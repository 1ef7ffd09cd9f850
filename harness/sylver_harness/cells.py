"""Splits a notebook into its cells, and runs Python code the way that IPython runs a cell."""

import __future__

import ast
import builtins
import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, List

_MOST_CELLS_IN_A_SCRIPT = 1000
_ALLOW_AWAIT = getattr(ast, "PyCF_ALLOW_TOP_LEVEL_AWAIT", 0)
_IS_COROUTINE = 0x80
_LAZY_ANNOTATIONS = getattr(getattr(__future__, "annotations", None), "compiler_flag", 0)


class Cell:
    def __init__(self, number: int, path: str, source: str) -> None:
        self.number, self.path, self.source = number, path, source


def read_text(path: str) -> str:
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()


def cells_of(path: str) -> "List[Cell]":
    """The judge makes a notebook a folder of `cell N.py`. A file is a script that was exported."""
    if not os.path.isdir(path):
        return _cells_of_script(path)
    matches = (re.fullmatch(r"cell (\d+)\.py", name) for name in os.listdir(path))
    files = sorted((int(found.group(1)), path + "/" + found.group()) for found in matches if found)
    return [Cell(number, file, read_text(file)) for number, file in files]


def _cells_of_script(path: str) -> "List[Cell]":
    """Jupyter marks each cell with a comment. Colab only leaves a blank line before it."""
    lines = read_text(path).split("\n")
    starts = [index for index, line in enumerate(lines) if line.startswith("# In[")]
    if not starts:
        tree = ast.parse("\n".join(lines), path)
        starts = [node.lineno - 1 for node in tree.body if node.col_offset == 0]
        starts = [start for start in starts if not lines[start - 1].strip()]
    starts = [0, *starts[1:_MOST_CELLS_IN_A_SCRIPT]]
    # The blank lines in front keep each line's number.
    return [
        Cell(number, path, "\n" * start + "\n".join(lines[start:end]))
        for number, (start, end) in enumerate(zip(starts, [*starts[1:], len(lines)]), 1)
    ]


class Runner:
    """Compiles each statement by itself, so `from __future__` and `await` may stand anywhere."""

    def __init__(self) -> None:
        self._flags = _ALLOW_AWAIT

    def run(self, source: str, path: str, names: "Dict[str, Any]") -> object:
        """Gives the value of the last statement, if that is an expression. `_` holds it too."""
        tree: Any = compile(source, path, "exec", self._flags | ast.PyCF_ONLY_AST, True)
        value = None
        for statement in tree.body:
            if isinstance(statement, ast.Expr):
                code = compile(ast.Expression(statement.value), path, "eval", self._flags, True)
            else:
                module = ast.Module(body=[statement], type_ignores=[])
                code = compile(module, path, "exec", self._flags, True)
            self._flags |= code.co_flags & _LAZY_ANNOTATIONS
            value = eval(code, names)
            if code.co_flags & _IS_COROUTINE:
                from .event_loop import event_loop

                value = event_loop().run_until_complete(value)
        if value is not None:
            builtins.__dict__["_"] = value
        return value
