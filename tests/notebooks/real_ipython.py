"""Runs notebooks in the real IPython, and prints the `result` that each one leaves.

It reads a JSON list of notebooks, each a list of cells, and prints one line for each.
"""

import json
import os
import sys
import traceback
from typing import List, Optional

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class Shell(InteractiveShell):
    def enable_gui(self, gui: Optional[str] = None) -> None:
        """`%matplotlib` calls this, which only a kernel or a terminal provides."""


def result_of(cells: List[str]) -> str:
    sys.path.insert(0, "")
    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    for cell in cells:
        shell.run_cell(cell, store_history=True).raise_error()
    return repr(shell.user_ns["result"])


def main() -> None:
    answers = os.dup(1)
    os.dup2(2, 1)
    # `!python` must find this interpreter.
    os.environ["PATH"] = os.path.dirname(sys.executable) + ":" + os.environ["PATH"]
    os.environ["IPYTHONDIR"] = os.path.abspath("ipython")
    for index, cells in enumerate(json.load(sys.stdin)):
        # A fork gives each notebook a fresh interpreter, without importing IPython again.
        if os.fork() == 0:
            os.mkdir("ipython-%d" % index)
            os.chdir("ipython-%d" % index)
            try:
                answer = result_of(cells)
            except BaseException:
                answer = "IPython failed: %r" % traceback.format_exc()
            os.write(answers, answer.encode() + b"\n")
            os._exit(0)
        os.wait()


main()
