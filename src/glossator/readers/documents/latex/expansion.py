"""One text from a LaTeX source: no comments, its parts put in, and its own macros expanded."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from glossator.errors import InputError
from glossator.readers.io.sources import Source

MOST_CHARACTERS = 10_000_000
MOST_EXPANSIONS = 1_000_000

_DEEPEST = 20  # files in files, or macros in macros
# One pass finds both, as a "%" in code is no comment and code in a comment is none.
_CODE_OR_COMMENT = re.compile(
    r"\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted)\}(?:[\[{][^\n]*)?(?P<block>.*?)"
    r"(?:\\end\{(?P=name)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<sign>[^a-zA-Z\[{*])(?P<span>[^\n]*?)(?P=sign)"
    r"|\\url\{(?P<url>[^{}\n]*)\}|(?P<kept>\\href\{[^{}\n]*\}|\\[\\%])"
    r"|%[^\n]*(?:\n[ \t]*(?=\S))?"
    r"|\\begin\{(?P<unread>comment|CCSXML|filecontents\*?)\}.*?(?:\\end\{(?P=unread)\}|\Z)"
    r"|^\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)",
    re.DOTALL | re.MULTILINE,
)
_INPUT = re.compile(r"\\(?:input|include|subfile)\s*\{([^{}\0]+)\}|\\input +([\w./-]+)")
_DEFINITION = re.compile(
    r"\\(?:(?:new|renew|provide)command|DeclareRobustCommand)\*?\s*\{?\s*\\([a-zA-Z@]+)\s*\}?"
    r"\s*(?:\[(\d)\])?\s*(?:\[([^\[\]]*)\])?\s*(?=\{)|\\def\s*\\([a-zA-Z@]+)((?:#\d)*)\s*(?=\{)"
)
_MACRO = re.compile(r"\\(?:([a-zA-Z@]+)|.)")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OPTION = re.compile(r"\s*\[([^\[\]]*)\]")
_TOKEN = re.compile(r"\s*(\\[a-zA-Z]+|\\?.)?", re.DOTALL)
# Styles redefine these, in terms that only TeX could follow.
_STRUCTURAL = re.compile(r"(?:sub)*(?:section|paragraph)|chapter|caption|label|ref|cite|title|item")


class _Macro(NamedTuple):
    body: str
    arguments: int
    default: str | None  # of the first, which is then optional


def expanded_text(source: Source) -> str:
    expander = _Expander(source)
    return expander.expand(expander.take_definitions(expander.read(source)))


class _Expander:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._macros: dict[str, _Macro] = {}
        self._characters = self._expansions = 0

    def _count(self, text: str) -> str:
        self._characters += len(text)
        self._expansions += 1
        if self._characters > MOST_CHARACTERS or self._expansions > MOST_EXPANSIONS:
            limits = f"{MOST_CHARACTERS:,} characters or {MOST_EXPANSIONS:,} macros"
            raise InputError(self._source.name, f"expands past the limit of {limits}; split it")
        return text

    def read(self, source: Source, depth: int = 0) -> str:
        text = self._count(source.read_text()).replace("\r\n", "\n")
        text = _CODE_OR_COMMENT.sub(_shielded, text)
        return _INPUT.sub(lambda match: self._part(match[2] or match[1].strip(), depth + 1), text)

    def _part(self, name: str, depth: int) -> str:
        """Only a .tex file in or below the document's own folder: it must not leak any other."""
        if self._source.path is None or self._source.name == "-" or depth > _DEEPEST:
            return ""
        folder = Path(self._source.path).parent.resolve()
        path = (folder / (name.removesuffix(".tex") + ".tex")).resolve()
        if not (path.is_relative_to(folder) and path.is_file() and path.read_bytes().strip()):
            return ""
        return self.read(Source(str(path)), depth)

    def take_definitions(self, text: str) -> str:
        kept, start = [], 0
        while match := _DEFINITION.search(text, start):
            kept.append(text[start : match.start()])
            body, start = _group(text, match.end())
            name, count = match[1] or match[4], int(match[2] or len(match[5] or "") // 2)
            if not _STRUCTURAL.fullmatch(name) and "\\@" not in body:
                self._macros[name] = _Macro(body, count, match[3])
        return "".join([*kept, text[start:]])

    def expand(self, text: str, within: tuple[str, ...] = ()) -> str:
        """A macro that calls itself is left as it is there."""
        parts, done, start = [], 0, 0
        while match := _MACRO.search(text, start):
            name, start = match[1], match.end()
            if name in self._macros and name not in within and len(within) < _DEEPEST:
                body, start = self._call(self._macros[name], text, start, within)
                parts += [text[done : match.start()], self.expand(body, (*within, name))]
                parts.append(
                    "{}" * text[start : start + 1].isalpha()
                )  # or it would lengthen a name
                done = start
        return "".join([*parts, text[done:]])

    def _call(self, macro: _Macro, text: str, at: int, within: tuple[str, ...]) -> tuple[str, int]:
        """The body with its arguments put in, and where they end."""
        values = []
        if macro.default is not None:
            option = _OPTION.match(text, at)
            values.append(option[1] if option else macro.default)
            at = option.end() if option else at
        while len(values) < macro.arguments and (token := _TOKEN.match(text, at)):
            is_group = token[1] == "{"
            value, at = _group(text, token.start(1)) if is_group else (token[1] or "", token.end())
            values.append(value)
        numbered = {f"#{n}": self.expand(value, (*within, "")) for n, value in enumerate(values, 1)}
        return re.sub(
            r"#\d", lambda m: self._count(numbered.get(m[0], "")), self._count(macro.body)
        ), at


def _shielded(match: re.Match[str]) -> str:
    """Code is carried in hexadecimal, in commands of our own, so that nothing reads it as LaTeX."""
    if match["block"] is not None:
        return f"\\hexcodeblock{{{match['block'].encode().hex()}}}"
    if code := match["span"] or match["url"]:
        return f"\\hexcodespan{{{code.encode().hex()}}}"
    return match["kept"] or ""


def _group(text: str, start: int) -> tuple[str, int]:
    """What is inside the braces that open at `start`, and where they end."""
    depth = 0
    for brace in _BRACE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return text[start + 1 : brace.start()], brace.end()
    return text[start + 1 :], len(text)
