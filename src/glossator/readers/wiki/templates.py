"""The few templates that stand for words or numbers of a sentence, and what each shows."""

from __future__ import annotations

import re
from collections.abc import Callable

_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\|)?([^\[\]|:]*+)\]\]")
_RANGE_WORDS = ("-", "–", "to", "and", "or", "by", "x")
_DATE_STYLES = ("dmy", "mdy", "ymd", "iso", "none")
_DATES_BY_PARTS = (
    *("birth date", "birth date and age", "death date", "death date and age"),
    *("start date", "start date and age", "end date", "dts"),
)

Shown = Callable[[list[str], dict[str, str]], str]  # from the unnamed and the named arguments


def shows_words(name: str) -> bool:
    """Whether the template is one of these. `name` is in lower case."""
    return name in _TEMPLATES or name.startswith("formatnum:")


def shown_words(name: str, arguments: str) -> str:
    """What the template shows, roughly."""
    if name not in _TEMPLATES:  # a parser function's first argument follows its colon
        name, _, first = name.partition(":")
        arguments = f"{first}|{arguments}" if first.strip() else arguments
    arguments = _LINK.sub(r"\1", arguments)
    if "{" in arguments or "[" in arguments:
        return ""
    parts = [argument.partition("=") for argument in arguments.split("|")]
    named = {key.strip(): value.strip() for key, sign, value in parts if sign}
    values = [value.strip() for value, sign, _ in parts if not sign]
    values += [value for key, value in sorted(named.items()) if key.isdecimal()]
    return _TEMPLATES[name](values, named)


def _measure(values: list[str], _: dict[str, str]) -> str:
    is_range = len(values) > 3 and values[1] in _RANGE_WORDS
    return " ".join(values[: 4 if is_range else 2])


def _value(values: list[str], named: dict[str, str]) -> str:
    """A number with its uncertainty, its power of ten and its unit: "3.4±0.2×10^5 m/s"."""
    errors = values[1:3]
    is_symmetric = len(errors) == 1 and errors[0][:1] not in ("(", "")
    is_range = len(errors) == 2 and errors[0].isalpha()
    number = ("±" if is_symmetric else " " if is_range else "").join(values[:3])
    power = f"×10^{named['e']}" if named.get("e") else ""
    unit, per = named.get("u") or named.get("ul", ""), named.get("up") or named.get("upl")
    return f"{number}{power} {unit}{f'/{per}' if per else ''}".strip()


def _date_as_written(values: list[str], _: dict[str, str]) -> str:
    return " ".join(value for value in values[:3] if value and value.lower() not in _DATE_STYLES)


def _date_by_parts(values: list[str], _: dict[str, str]) -> str:
    return "-".join(value.zfill(2) for value in values[:3] if value)


def _as_of(values: list[str], named: dict[str, str]) -> str:
    opening = "" if named.get("bare") else "as of " if named.get("lc") else "As of "
    return named.get("alt") or opening + _date_by_parts(values, named)


def _fraction(values: list[str], _: dict[str, str]) -> str:
    *whole, numerator, denominator = ["1", *values] if len(values) == 1 else values or ["", ""]
    return " ".join([*whole, f"{numerator}/{denominator}"])


_TEMPLATES: dict[str, Shown] = {
    **dict.fromkeys(("formatnum", "nowrap", "nihongo"), lambda values, _: "".join(values[:1])),
    **dict.fromkeys(("lang", "transl"), lambda values, _: "".join(values[-1:])),
    **dict.fromkeys(("convert", "cvt"), _measure),
    **dict.fromkeys(("frac", "sfrac"), _fraction),
    **dict.fromkeys(_DATES_BY_PARTS, _date_by_parts),
    "circa": lambda values, _: " ".join(["c.", *values[:1]]),
    "val": _value,
    "date": _date_as_written,
    "as of": _as_of,
}
