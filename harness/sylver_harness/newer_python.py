"""Recognises the use of features that came after the version of Python that is running.

Each table gives the minor version that brought a feature: 10 stands for Python 3.10.
"""

import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Iterable, Iterator, Match, Optional

# These are searched for in code whose comments are removed and whose strings are emptied.
_SYNTAX = (
    (7, r"^from __future__ import .*\bannotations\b"),
    (8, r"\w *:="),
    (8, r"\bdef \w+\([^()]{1,300}, */ *[,)]"),
    (9, r"^[ \t]*with *\((?:[^():]|\([^():]{0,300}\)){1,300}\bas \w+ *[,)\n]"),
    (10, r"^[ \t]*match\b.*:\s*\n[ \t]+case\b"),
    (11, r"^[ \t]*except *\*"),
    (12, r"^[ \t]*type \w+(?:\[.*\])? *="),
    (12, r"^[ \t]*(?:async )?def \w+\[.*\] *\("),
    (12, r"^[ \t]*class \w+\[.*\] *[(:]"),
    (13, r"^[ \t]*(?:def|class|type) \w+\[[^\]\n=]*=.*\] *[(:=]"),
    (14, r"^[ \t]*except [\w.]+(?:, *(?:\w+\.)*[A-Z]\w+)+ *:"),
    (15, r"^lazy (?:import|from) \w"),
)
_COMMENT_OR_STRING = re.compile(
    r"""#.*|("{3}|'{3})(?:\\[\s\S]|[^\\])*?(?:\1|\Z)|(["'])(?:\\[\s\S]|[^\\\n])*?(?:\2|$)""",
    re.MULTILINE,
)
_MODULES = {
    7: "contextvars dataclasses",
    8: "importlib.metadata",
    9: "graphlib zoneinfo",
    11: "tomllib",
    14: "annotationlib compression",
}
_MEMBERS = {
    7: """builtins.breakpoint contextlib.nullcontext str.isascii time.monotonic_ns
        time.perf_counter_ns time.process_time_ns time.time_ns""",
    8: """functools.cached_property math.comb math.dist math.isqrt math.perm math.prod
        statistics.fmean statistics.multimode typing.Final typing.Literal typing.Protocol
        typing.TypedDict""",
    9: """functools.cache math.lcm math.nextafter random.randbytes str.removeprefix
        str.removesuffix typing.Annotated""",
    10: """Counter.total int.bit_count itertools.pairwise typing.ParamSpec typing.TypeAlias
        typing.TypeGuard""",
    11: """builtins.ExceptionGroup contextlib.chdir datetime.UTC enum.StrEnum math.cbrt math.exp2
        operator.call typing.Never typing.NotRequired typing.Self typing.assert_never""",
    12: "int.is_integer itertools.batched math.sumprod random.binomialvariate typing.override",
    13: "copy.replace math.fma typing.ReadOnly typing.TypeIs warnings.deprecated",
    14: "functools.Placeholder heapq.heapify_max heapq.heappop_max heapq.heappush_max",
}
_A_TYPE = r"(?:int|str|float|bool|bytes|list|tuple|dict|set|frozenset|object|[A-Z]\w*[a-z]\w*)\b"
_A_CONTAINER = r"(?:list|tuple|dict|set|frozenset|type|deque|defaultdict|Counter|Iterable|Sequence)"
# Each has a pattern for the TypeError's message, and one for the line that raised it.
_TYPE_ERRORS = (
    (8, r"Expected maxsize to be an integer", r""),
    (9, r"'(?:type|ABCMeta)' object is not subscriptable", r"\b%s\[ *%s" % (_A_CONTAINER, _A_TYPE)),
    (9, r"^gcd\b.* 2 (?:positional )?arguments", r""),
    (9, r"for \|=?: 'dict' and 'dict'", r""),
    (10, r"for \|: .*'(?:type|types\.GenericAlias|_GenericAlias|GenericMeta)'", r""),
    (10, r"^zip\b.* keyword argument", r"\bstrict *="),
    (10, r"dataclass\(\) got an unexpected keyword argument '(?:slots|kw_only)'", r""),
    (10, r"keyword argument|takes at most", r"\b(?:bisect|insort)\w*\(.*\bkey *="),
)


def _newest(versions: "Iterable[int]") -> "Optional[str]":
    newest = max(versions, default=0)
    return "3.%d" % newest if newest > sys.version_info[1] else None


def needed_by_source(source: str) -> "Optional[str]":
    """Gives the version that code with a syntax error needs, if that is newer than this one."""
    code = _COMMENT_OR_STRING.sub(lambda found: '""' * (found.group()[0] != "#"), source)
    code = code.replace("\r", "")
    used = [version for version, feature in _SYNTAX if re.search(feature, code, re.MULTILINE)]
    for found in _COMMENT_OR_STRING.finditer(source):
        used += _needed_by_string(found)
    return _newest(used)


def _needed_by_string(found: "Match[str]") -> "Iterator[int]":
    source, quote = found.string, found.group(1) or found.group(2)
    prefix = source[max(found.start() - 3, 0) : found.start()]
    text = found.group().replace("{{", "")
    if not quote or "{" not in text:
        return
    if re.search(r"(?:^|[\s=(\[,])(?:tr?|rt)$", prefix, re.IGNORECASE):
        yield 14
    if not re.search(r"\b(?:fr?|rf)$", prefix, re.IGNORECASE):
        return
    if re.search(r"\{[^{}]*[^=!<>{}]= *[}!:]", text):
        yield 8
    # An older Python ends the string at the inner quote of f"{book["a"]}".
    ends_in_field = re.search(r"\{(?:[^{}]*\W)?[rfb]?%s$" % quote, text)
    rest = source[found.end() : found.end() + 300]
    if ends_in_field and re.match(r"[^\n%s]*%s[^{}\n]*\}" % (quote[0], quote[0]), rest):
        yield 12
    if re.search(r"""\{[^{}]*["'][^{}"']*\\[^{}]*\}""", text):
        yield 12


def needed_by_error(error: BaseException, message: str, line: str) -> "Optional[str]":
    """`line` is the line of the bot's own code that raised the error."""
    if isinstance(error, ModuleNotFoundError):
        return _newest(version for version in _MODULES if error.name in _MODULES[version].split())
    if isinstance(error, TypeError):
        return _newest(
            version
            for version, in_message, in_line in _TYPE_ERRORS
            if re.search(in_message, message) and re.search(in_line, line)
        )
    quoted = re.findall(r"'([\w.]+)'", message)
    if isinstance(error, AttributeError):
        member = ".".join(quoted[:2])
    elif isinstance(error, NameError):
        member = ".".join(["builtins", *quoted[:1]])
    elif isinstance(error, ImportError):
        # Python 3.6 does not name the module in the error.
        modules = [error.name] if error.name else re.findall(r"\bfrom (\w+)", line)
        member = ".".join(modules[:1] + quoted[:1])
    else:
        return None
    return _newest(version for version in _MEMBERS if member in _MEMBERS[version].split())
