"""Why the judge gives no result. A bot's forfeit is a result, and raises nothing."""


class Error(Exception):
    """The base of every exception of this package."""


class InputError(Error, ValueError):
    """An argument, a path or a file is wrong. The command would exit with 2."""


class IllegalMove(InputError):
    """The rules do not allow this move."""


class JudgeError(Error):
    """The judge could not do its job. The command would exit with 3."""
