"""The units of a table's amounts, such as "In millions, except per share data", and their scale."""

from __future__ import annotations

import re

from glossator.document import Table

_SCALES = {
    10**12: r"trillions?\b|兆",
    10**9: r"billions?\b|mrd\b|milliard\w+|miles de millones|bilhões|млрд|十[億亿]",
    10**8: r"[億亿]",
    10**7: r"crores?\b|千[万萬]",
    10**6: r"million(?:s|en)?\b|mio\b|millones|milhões|milioni|млн|百[万萬]",
    10**5: r"lakhs?\b",
    10**4: r"[万萬]",
    10**3: r"thousands?\b|['’‘]000s?\b|000['’]?s\b|tsd\b|tausend|milliers|miles de|milhares"
    r"|migliaia|тыс|千",
}
_LETTER_SCALES = {"k": 10**3, "000": 10**3, "m": 10**6, "mn": 10**6, "mm": 10**6}
_LETTER_SCALES |= {"b": 10**9, "bn": 10**9}
_CURRENCY = (
    r"(?:[A-Z]{0,3}[$£€¥₹]|\b(?-i:USD|EUR|GBP|CHF|JPY|CAD|AUD|RMB|CNY|INR|SEK|NOK|DKK|Rs\.?))"
)
_SCALE = re.compile(
    "|".join(f"(?P<n{number}>{words})" for number, words in _SCALES.items())
    + rf"|{_CURRENCY} ?['’‘]?(?P<letter>000|k|m[mn]?|bn?)\b|\b(?P<prefix>[kTM])(?:€|EUR\b|\$)",
    re.IGNORECASE,
)
_SUBJECT = r"(?:all |tabular |u\.?s\.? )*(?:amounts?|figures|dollars?|values|numbers|shares|data)"
_MEASURES = (
    r"%|per ?cent(?:ages?)?|prozent|(?:u\.?s\.? )?dollars|euros?|pounds|yen|(?:metric )?tons"
    r"|tonnes|kg|kilograms|grams|km|miles|met(?:re|er)s|[cm]m|inches|hectares|acres|years|days"
    r"|hours|minutes|(?:milli)?seconds|ms|[kMG]Wh?"
)
# What may stand before the scale, so that "(population 3 million)" is no statement of units.
_SCALED = re.compile(
    rf"(?:(?:unaudited|u\.s\.|{_SUBJECT}|{_CURRENCY})[^\d()]{{0,70}}?)??"
    rf"(?:(?:expressed |stated |angaben )?\b(?:in|en|em|в) )?(?:{_CURRENCY} ?['’]?|u\.?s\.? )??"
    rf"(?P<scale>{_SCALE.pattern})",
    re.IGNORECASE,
)
_SCALED_MONEY = re.compile(rf"{_CURRENCY} ?['’‘]?(?:000|k|mn?|bn|million|billion)\b", re.IGNORECASE)
_QUALIFIER = re.compile(r" (?:except|unless|of (?:\S+ ){0,2}\S+(?:\Z|,| except| unless))")
_WITHOUT_SCALE = re.compile(
    rf"(?:units?|einheit|unité|[単单單]位) ?[:：] ?\S.{{0,40}}"
    rf"|(?:(?:{_SUBJECT}(?: are)? )?in )(?:{_MEASURES}|{_CURRENCY})(?:,? (?:except|unless) .*)?\.?"
    r"|%|per ?cent",
    re.IGNORECASE,
)
_IN_BRACKETS = re.compile(r"[(（\[]((?>(?:[^()（）\[\]]|\(\w{1,3}\)){1,200}))[)）\]]")
_IN_SENTENCE = re.compile(
    rf"\b(?:{_SUBJECT} (?:\w+ ){{0,6}}?)?in (?:{_CURRENCY} ?)?(?:thousand|[mb]illion)s?\b"
    r"(?:(?: of|, except|,? unless) (?:[^.:;()]|\.(?=\S)|(?<=U\.S)\.){1,100})?",
    re.IGNORECASE,
)
_OF_SOMETHING = re.compile(r"\D{1,60} in (?:thousand|[mb]illion)s\b", re.IGNORECASE)
_STANDING = re.compile(
    r"(?:unless|except (?:as|where)) (?:otherwise|noted|stated|indicated)|tabular"
    r"|in (?:the |all )?tables|all (?:dollar )?amounts",
    re.IGNORECASE,
)
_SENTENCE_BREAK = re.compile(r"(?<=[a-z)]\.) ")
# A quick test that spares most rows the patterns above.
_CUE = re.compile(
    r"[(（$£€¥₹千万萬億亿兆：]|illi|ILLI|hous|HOUS|000|Mio|[Ii]n %|[A-Z][A-Z][RDPFYBK] ?[kmb]"
)
_LONGEST = 200
_OPENING_ROWS = 4  # in which the units may stand, whether or not they count as the header


def scale_of(units: str) -> int | None:
    """The first multiplier that is named."""
    if (found := _SCALE.search(units)) is None:
        return None
    if found["prefix"]:
        return 10**6 if found["prefix"] in "Mm" else 10**3
    if found["letter"]:
        return _LETTER_SCALES[found["letter"].lower()]
    return int(str(found.lastgroup)[1:])


def _are_units(text: str) -> bool:
    if _WITHOUT_SCALE.fullmatch(text):
        return True
    if (found := _SCALED.match(text)) is None:
        return False
    rest, letter = text[found.end() :], found["scale"][0]
    if letter.isalpha() and letter.upper() == letter.lower():  # Chinese or Japanese
        return len(rest) <= 6 and not found.start("scale") and rest[-1:] in "円元人株吨"
    is_plain = not rest[:2].strip().isalpha() or _QUALIFIER.match(rest) is not None
    return is_plain or len(rest) <= 10


def _are_units_of(text: str) -> bool:
    """In brackets, what is measured may come first: "(net income in millions)"."""
    return _are_units(text) or _OF_SOMETHING.match(text) is not None


def units_line(line: str) -> str | None:
    """The units, if the line or cell says nothing else."""
    if len(line) > _LONGEST:
        return None
    if line[:1] in "(（[":
        parts = _IN_BRACKETS.findall(line)
        is_whole = len(_IN_BRACKETS.sub("", line).strip(" .:")) < 4
        return next(filter(_are_units_of, parts), None) if is_whole else None
    return line if _are_units(line) else None


def units_in(text: str) -> str | None:
    """The units that a caption, a note or the words before a table give in passing."""
    if bracketed := list(filter(_are_units_of, _IN_BRACKETS.findall(text))):
        return str(bracketed[-1]) if len(set(bracketed)) == 1 else None  # or else of its parts
    found = _IN_SENTENCE.search(text) if "illion" in text or "housand" in text else None
    return found[0] if found else None


def standing_units(line: str) -> str | None:
    """The units that a line lays down for all the tables after it."""
    sentence = next(filter(_STANDING.search, _SENTENCE_BREAK.split(line)), "")
    return (units_line(sentence) or units_in(sentence)) if sentence else None


def units_in_head(table: Table) -> str | None:
    """From the corner, or from above most columns. Those of one column are in its name."""
    count = max(table.header_rows + 1, min(_OPENING_ROWS, len(table.rows) - 1))
    for number, row in enumerate(table.rows[:count]):
        cells = set(row) - {""}
        if number >= table.header_rows and len(cells) > 3:
            break  # the values have begun
        if not _CUE.search("\t".join(cells)):
            continue
        if corner := units_line(row[0]):
            return None if corner == "%" else corner
        found = {cell: units for cell in cells - {row[0]} if (units := _units_of_column(cell))}
        if len(set(found.values())) == 1:
            columns = _value_columns(table, row)
            if len(cells) == 1 or 2 * sum(names[0] in found for names in columns) > len(columns):
                return next(iter(found.values()))
        elif not found and not number and table.header_rows and (units := units_in(row[0])):
            return units
    return None


def _units_of_column(name: str) -> str | None:
    """As in "(in thousands)", "Sales (£m)" or "2019 €m"."""
    if not _CUE.search(name) or len(name) > _LONGEST:
        return None
    ending = _SCALED_MONEY.search(name)
    units = units_line(name) or units_in(name) or (ending and ending[0])
    return units if units and units != "%" else None


def _value_columns(table: Table, row: tuple[str, ...]) -> set[tuple[str, ...]]:
    """Each by its cell in this row and its heads, so that a span counts once."""
    heads = list(zip(row, *table.rows[: table.header_rows], strict=True))
    return {names for names in heads[1:] if names[0] or (len(names) > 1 and names[-1])}
