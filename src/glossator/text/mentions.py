"""How captions label tables and how prose points at them: "Table 2", "Tables 1-3", "below"."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

# What the word for "table" begins with, in the languages that we know it in.
_ASCII_CUES = ("tbl", "uadro", "taul", "exhibit")
_CUES = (*_ASCII_CUES, "табл", "táb", "πίνακ", "表", "표", "جدول")
_POINTING_CUES = ("uadro", "табл", "表", "표")  # of those, the ones that `direction` knows
_TAB = re.compile(r"tab(?:(?<![a-z]tab)|el)")  # not in "notable"; but German joins "Preistabelle"
_WORD = (
    r"(?:\b(?:tab(?:les?|ellen?|leaux?|las?|elas?|ell[ae]|el[il]?|ulk[aáy]|ulce|lo|l?s?\.)"
    r"|(?-i:Tab)(?= \d)|tbl\.?|табл(?:иц\w{1,3}|\.)|[qc]uadros?|taulukko|táblázat|πίνακας?"
    r"|exhibits?|표)|(?<![代发發発公手])表|جدول)"  # those make "deputy", "publish" and "watch"
)
_GAP = r"(?:[-‑–](?=\d)|\s*(?:(?:n[or]\.|n[°º]|[№#(])\s*)?)"
_NUMERALS = "一二三四五六七八九十"
_SPELT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_LABEL = (
    r"(?:[a-z][.-]?)?\d{1,4}(?:\.\d{1,3}){0,3}(?!\d)"
    rf"|(?-i:[IVXL]{{1,7}}|[A-Z])\b|[{_NUMERALS}]{{1,3}}|(?<=table )(?:{'|'.join(_SPELT)})\b"
)
_PART = r"(?:[a-z](?![a-z]))?"  # the "b" of "Table 2b"
_DASH = r"[-‐‑–—−~～－]"
_LINK = rf"\s*(?:{_DASH}|,?\s*(?:and|or|to|through|und|bis|et|à|[eya&/иと和及至、])|,)\s*"
_NUMBER_FIRST = re.compile(rf"第\s*([\d{_NUMERALS}]{{1,3}})\s*表")
_OPENING_LABEL = re.compile(
    r"(?:(?:supplementa(?:ry|l)|suppl?\.|appendix|annex|extended data|summary) |[附付图図圖])?"
    rf"{_WORD}{_GAP}((?:{_LABEL})(?:{_DASH}\d{{1,3}})?){_PART}\)?",
    re.IGNORECASE,
)
# After its label a caption has a stop or a title, where a sentence has a verb or a particle.
_TITLE = re.compile(
    r"\s*\Z|\s*[.:：．|–—-](?!\d)|\s+(?![a-zß-ÿа-яはにをのがでと]|所示|[显给列][示出]|中[的，可])"
)
_LATIN_WORD = re.compile(r"\s+[a-z]")
_UNNUMBERED_CAPTION = re.compile(r"(?:Table)?: \S")  # as Pandoc's Markdown has it
_MENTION = re.compile(
    rf"({_WORD})(?!(?-i:(?<=table) I [a-z])){_GAP}"  # not "the table I made"
    rf"((?:{_LABEL}){_PART}(?:{_LINK}(?:{_LABEL}){_PART}){{0,20}})",
    re.IGNORECASE,
)
_STEP = re.compile(rf"({_LINK})??({_LABEL}|{'|'.join(_SPELT)}){_PART}", re.IGNORECASE)
_RANGE = re.compile(rf"{_DASH}|to|through|bis|à|至", re.IGNORECASE)
_TABLE_SHOWN = r"\b(?:tables?|tabulated),? \(?(?:shown |given |presented |just |directly )?"
_POINTS_DOWN = re.compile(
    rf"{_TABLE_SHOWN}(?:below|that follows?)|\b(?:following|next|below) (?:\w+ )?tables?\b"
    r"|(?:folgende|nachstehende)n? tabelle|tabelle unten|tableau (?:ci-dessous|suivant)"
    r"|siguiente (?:tabla|cuadro)|tabla siguiente|tabela (?:abaixo|a seguir)|tabella seguente"
    r"|таблиц\w ниже|следующ\w+ таблиц|[下次](?:の|記の|面的?|列)?表(?![示现現面明达])"
    r"|아래 표|다음 표"
)
_POINTS_UP = re.compile(
    rf"{_TABLE_SHOWN}above|\b(?:preceding|previous|above|foregoing) tables?\b|obigen? tabelle"
    r"|tabelle oben|tableau (?:ci-dessus|précédent)|(?:tabla|cuadro) anterior|tabela acima"
    r"|tabella precedente|таблиц\w выше|上(?:の|記の|面的?|述)?表(?![示现現面明达])|위 표"
)
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}


def is_caption(line: str) -> bool:
    """True for "Table 2: Fares", and false for "Table 2 shows the fares"."""
    line = _word_first(line)
    if opening := _OPENING_LABEL.match(line):
        # Only in a language that is written in Latin letters may a Latin word be the verb.
        is_foreign = "表" in opening[0] and _LATIN_WORD.match(line, opening.end()) is not None
        return is_foreign or _TITLE.match(line, opening.end()) is not None
    return _UNNUMBERED_CAPTION.match(line) is not None


def label_of(caption: str) -> str | None:
    """The label that a caption opens with, in the form that `cited_labels` gives."""
    match = _OPENING_LABEL.match(_word_first(caption))
    return _normalise(match[1]) if match else None


def may_mention_table(lower_text: str) -> bool:
    """A quick test that spares most passages the patterns."""
    cues = _ASCII_CUES if lower_text.isascii() else _CUES
    return _has_tab(lower_text) or any(map(lower_text.__contains__, cues))


def _has_tab(lower_text: str) -> bool:
    return "tab" in lower_text and _TAB.search(lower_text) is not None


def direction(lower_text: str) -> int:
    """1 for "the table below", -1 for "the table above", and otherwise 0."""
    if not _has_tab(lower_text) and not any(map(lower_text.__contains__, _POINTING_CUES)):
        return 0
    return 1 if _POINTS_DOWN.search(lower_text) else -1 if _POINTS_UP.search(lower_text) else 0


def cited_labels(text: str, known: frozenset[str]) -> set[str]:
    """The known labels that the text cites. They settle whether "2-4" is a label or a range."""
    labels: set[str] = set()
    for word, listing in _MENTION.findall(_word_first(text)):
        # In "Table 1, 3 boats sank", the list ends at the comma.
        is_singular = word.lower() == "table"
        labels.update(_expand(listing.partition(",")[0] if is_singular else listing, known))
    return labels & known


def without_mentions(text: str) -> str:
    return _MENTION.sub("", text)


def _word_first(text: str) -> str:
    """Japanese also writes "表2" as "第2表"."""
    return _NUMBER_FIRST.sub(r"表\1", text) if "第" in text else text


def _expand(listing: str, known: frozenset[str]) -> Iterator[str]:
    last = ""
    for link, written in _STEP.findall(listing):
        label = _normalise(written)
        if last and _RANGE.search(link):
            if f"{last}-{label}" in known:
                last = f"{last}-{label}"
                continue
            yield from _between(last, label)
        yield last
        last = label
    yield last


def _between(first: str, last: str) -> Iterator[str]:
    prefix = first.rstrip("0123456789")
    low, high = first.removeprefix(prefix), last.removeprefix(prefix)
    if low and high.isdecimal():
        yield from (f"{prefix}{n}" for n in range(int(low), min(int(high), int(low) + 50) + 1))


def _normalise(label: str) -> str:
    """One spelling for "II", "2", "two" and "二"."""
    if label.lower() in _SPELT:
        return str(_SPELT.index(label.lower()) + 1)
    if "十" in label:
        tens, _, ones = label.partition("十")
        label = (tens or "1") + (ones.strip("十") or "0")
    if all(letter in _ROMAN for letter in label):
        values = [_ROMAN[letter] for letter in label]
        following = [*values[1:], 0]
        return str(sum(-a if a < b else a for a, b in zip(values, following, strict=True)))
    digits = "".join(str(int(unicodedata.numeric(c))) if c.isnumeric() else c for c in label)
    return re.sub(r"(?<=[a-z])[.-]", "", re.sub(_DASH, "-", digits.lower()))
