"""Lets a bot treat its own files as usual, where the kernel refuses more than it needs to.

This is a courtesy and no guard: the kernel's refusals stand, whatever a bot does to this module.
"""

import errno
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


class _Call:
    """Stands in for a function of `os`. Like that, and unlike a def, it never binds as a method."""

    refusal = errno.EPERM
    folder = ""

    def __init__(self, call: "Callable[..., Any]") -> None:
        self.__wrapped__ = call
        self.__name__ = call.__name__

    def __call__(self, *args: "Any", **kwargs: "Any") -> "Any":
        try:
            return self.__wrapped__(*args, **kwargs)
        except OSError as error:
            if error.errno != self.refusal or not self.is_harmless(*args, **kwargs):
                raise
        return self.instead(*args, **kwargs)

    def is_harmless(self, *args: "Any", **kwargs: "Any") -> bool:
        return True

    def instead(self, *args: "Any", **kwargs: "Any") -> "Any":
        return None

    def owns(self, path: "Any", dir_fd: "Any" = None) -> bool:
        import os.path

        if isinstance(path, int):
            path = "/proc/self/fd/%d" % path
        start = "" if dir_fd is None else "/proc/self/fd/%d" % dir_fd
        real = os.path.realpath(os.path.join(start, os.fsdecode(path)))
        return (real + "/").startswith(self.folder + "/")


class _SetModeOrTimes(_Call):
    """seccomp cannot see a path, so it refuses these for every file. They then do nothing."""

    def is_harmless(self, *args: "Any", **kwargs: "Any") -> bool:
        path = args[0] if args else kwargs.get("path", kwargs.get("fd"))
        return self.owns(path, kwargs.get("dir_fd"))

    def instead(self, *args: "Any", **kwargs: "Any") -> None:
        # A missing file is still an error: `Path.touch` counts on that.
        path: Any = args[0] if args else kwargs.get("path", kwargs.get("fd"))
        posix.stat(path, dir_fd=kwargs.get("dir_fd"))


class _Truncate(_SetModeOrTimes):
    """Landlock guards a truncation by path only from its third version, but always an open."""

    def instead(self, path: "Any", length: int) -> None:
        with open(path, "r+b") as file:
            file.truncate(length)


class _ListAttributes(_Call):
    """`shutil.copy2` asks for a file's extended attributes, and may be told that it has none."""

    def instead(self, *args: "Any", **kwargs: "Any") -> "Any":
        return []


class _Rename(_Call):
    """Landlock's first version lets nothing move to another folder, so it is copied there."""

    refusal = errno.EXDEV

    def is_harmless(self, src: "Any", dst: "Any", **kwargs: "Any") -> bool:
        return not any(kwargs.values()) and self.owns(src) and self.owns(dst)

    def instead(self, src: "Any", dst: "Any", **kwargs: "Any") -> None:
        import os
        import shutil

        src, dst = os.fsdecode(src), os.path.abspath(os.fsdecode(dst))
        is_folder = os.path.isdir(src)
        copy: Any = shutil.copytree if is_folder else shutil.copyfile
        remove: Any = shutil.rmtree if is_folder else os.remove
        # The last step is a real rename, which succeeds or fails as the whole would have.
        draft = os.path.join(os.path.dirname(dst), ".moving-" + os.urandom(8).hex())
        copy(src, draft)
        try:
            self.__wrapped__(draft, dst)
        except OSError:
            remove(draft)
            raise
        remove(src)


_STAND_INS = {
    "chmod": _SetModeOrTimes,
    "fchmod": _SetModeOrTimes,
    "utime": _SetModeOrTimes,
    "truncate": _Truncate,
    "listxattr": _ListAttributes,
    "rename": _Rename,
    "replace": _Rename,
}


def allow_own(folder: str) -> None:
    """A forked process has the stand-ins already, and only its folder is new."""
    _Call.folder = folder
    for name, stand_in in _STAND_INS.items():
        if hasattr(posix, name) and not isinstance(getattr(posix, name), _Call):
            call = stand_in(getattr(posix, name))
            # `os` takes its functions from `posix`, unless it has done so already.
            for module in (posix, sys.modules.get("os", posix)):
                setattr(module, name, call)
