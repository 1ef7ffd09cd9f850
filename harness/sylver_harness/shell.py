"""The shell commands with which notebooks prepare their files. A bot cannot start a real shell.

Any other command does nothing. As in Jupyter, a command that fails does not fail its cell.
"""

import glob
import io
import os
import re
import shlex
import shutil
from contextlib import redirect_stdout
from importlib import invalidate_caches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable, List

# A command ends at a `;`, a `&&` or a line's end that is not in quotes.
_COMMAND = re.compile(r"""(?:"[^"]*"|'[^']*'|[^;&\n])+""")
_REDIRECTION = re.compile(r"""(?<![\d>])(>>?)\s*([^\s"'>]+|"[^"]*"|'[^']*')\s*$""")


def words_of(line: str) -> "List[str]":
    try:
        return shlex.split(line.replace("\\ ", "\0").replace("\\", "/").replace("\0", "\\ "))
    except ValueError:
        return line.split()


class Shell:
    def __init__(self, folder: str, run_python: "Callable[[List[str]], None]") -> None:
        self._folder, self._run_python = os.path.realpath(folder), run_python

    def is_own(self, path: str) -> bool:
        """With the sandbox off, `!rm` must still reach nothing but the bot's private copy."""
        return (os.path.realpath(path) + "/").startswith(self._folder + "/")

    def run(self, script: str) -> str:
        """Gives what the commands printed."""
        start, output = os.getcwd(), ""
        try:
            for command in _COMMAND.findall(script):
                try:
                    output += self._run_with_redirection(command)
                except Exception as error:
                    print("%s: %s" % (command.strip(), error))
        finally:
            os.chdir(start)
            invalidate_caches()
        return output

    def _run_with_redirection(self, command: str) -> str:
        redirection = _REDIRECTION.search(command)
        name, *words = words_of(command[: redirection.start()] if redirection else command) or [""]
        action = getattr(self, "_do_" + name.rstrip("3"), None)
        if action is None or "|" in words:
            return ""
        with redirect_stdout(io.StringIO()) as output:
            action(words)
        if not redirection:
            return output.getvalue()
        for path in self._paths(words_of(redirection.group(2))):
            with open(path, "a" if redirection.group(1) == ">>" else "w") as file:
                file.write(output.getvalue())
        return ""

    def _paths(self, words: "List[str]") -> "List[str]":
        names = (word for word in words if not word.startswith("-"))
        paths = [path for name in names for path in sorted(glob.glob(name)) or [name]]
        if not all(map(self.is_own, paths)):
            raise PermissionError("it names a path outside the bot's folder")
        return paths

    def _do_cat(self, words: "List[str]") -> None:
        for path in self._paths(words):
            with open(path, errors="replace") as file:
                print(file.read(), end="")

    def _do_cd(self, words: "List[str]") -> None:
        os.chdir(self._paths(words)[0])

    def _do_cp(self, words: "List[str]") -> None:
        *sources, target = self._paths(words)
        for source in sources:
            inside = os.path.join(target, os.path.basename(source.rstrip("/")))
            copy = shutil.copytree if os.path.isdir(source) else shutil.copyfile
            copy(source, inside if os.path.isdir(target) else target)

    def _do_echo(self, words: "List[str]") -> None:
        print(*words)

    def _do_ls(self, words: "List[str]") -> None:
        for path in self._paths(words) or ["."]:
            if os.path.isdir(path):
                print("".join(name + "\n" for name in sorted(os.listdir(path))), end="")
            elif os.path.exists(path):
                print(path)

    def _do_mkdir(self, words: "List[str]") -> None:
        for path in self._paths(words):
            os.makedirs(path, exist_ok=True)

    def _do_mv(self, words: "List[str]") -> None:
        *sources, target = self._paths(words)
        for source in sources:
            shutil.move(source, target)

    def _do_pwd(self, words: "List[str]") -> None:
        print(os.getcwd())

    def _do_python(self, words: "List[str]") -> None:
        if words and words[0].endswith(".py"):
            self._run_python([*self._paths(words[:1]), *words[1:]])

    def _do_rm(self, words: "List[str]") -> None:
        for path in filter(os.path.exists, self._paths(words)):
            if os.path.isdir(path):
                shutil.rmtree(path)
            else:
                os.remove(path)

    def _do_rmdir(self, words: "List[str]") -> None:
        for path in self._paths(words):
            os.rmdir(path)

    def _do_touch(self, words: "List[str]") -> None:
        for path in self._paths(words):
            open(path, "a").close()

    def _do_unzip(self, words: "List[str]") -> None:
        import zipfile

        target = self._paths(words[words.index("-d") + 1 :])[0] if "-d" in words else "."
        archive = next(path for path in self._paths(words) if os.path.isfile(path))
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(target)
