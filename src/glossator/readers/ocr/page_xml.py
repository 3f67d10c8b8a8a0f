"""PAGE XML: regions in their reading order, by word, by line or whole, as the file has them."""

from __future__ import annotations

from collections.abc import Iterator

from glossator.document import Document
from glossator.readers.io.safe_xml import Element, elements
from glossator.readers.io.sources import Source
from glossator.readers.recognised import Box, Transcript, bounding_box, number, share


def parse(source: Source) -> Document:
    return transcribe(source).document(source.name)


def transcribe(source: Source) -> Transcript[Element]:
    """A word's origin is the Word, TextLine or region that holds it."""
    transcript: Transcript[Element] = Transcript()
    for root in elements(source, "PcGts"):
        for count, page in enumerate(root.iterfind("{*}Page"), 1):
            transcript.language = transcript.language or page.get("primaryLanguage")
            for region in _regions(page):
                _add_region(transcript, region, count)
                transcript.end_paragraph()
    return transcript


def _regions(page: Element) -> list[Element]:
    """A region takes its place from the nearest one around it that has one, or comes last."""
    order = page.find("{*}ReadingOrder")
    places = {} if order is None else {id: n for n, id in enumerate(_references(order))}

    def place(region: Element) -> int:
        ids = (element.get("id") for element in (region, *region.iterancestors()))
        return next((places[id] for id in ids if id in places), len(places))

    return sorted(page.iter("{*}TextRegion", "{*}TableCell"), key=place)


def _references(group: Element) -> Iterator[str]:
    for member in sorted(group, key=index_of):
        if reference := member.get("regionRef"):
            yield reference
        yield from _references(member)


def _add_region(transcript: Transcript[Element], region: Element, page: int) -> None:
    lines = region.findall("{*}TextLine")
    if all(line.get("index") for line in lines):
        lines.sort(key=index_of)
    if not any(reading_of(part)[0] for line in lines for part in _parts(line)):
        lines = [region] if region.find("{*}TextRegion") is None else []
    for line in lines:
        for part in _parts(line):
            text, confidence = reading_of(part)
            transcript.add(text, part, confidence=confidence, box=box_of(part), page=page)
        transcript.end_line()


def _parts(line: Element) -> list[Element]:
    """The line's words, unless the line was corrected and its words were left as they were."""
    words: list[Element] = line.findall("{*}Word")
    by_word = "".join("".join(reading_of(word)[0] for word in words).split())
    by_line = "".join(reading_of(line)[0].split())
    return words if by_word and by_line in ("", by_word) else [line]


def reading_of(element: Element) -> tuple[str, float | None]:
    """The text and confidence of the preferred reading."""
    best = preferred(element)
    return (
        ("", None) if best is None else (best.findtext("{*}Unicode", ""), share(best.get("conf")))
    )


def preferred(element: Element) -> Element | None:
    """The TextEquiv with the lowest index."""
    return min(element.iterfind("{*}TextEquiv"), key=index_of, default=None)


def index_of(element: Element) -> float:
    return number(element.get("index")) or 0


def box_of(element: Element) -> Box | None:
    outline = element.find("{*}Coords")
    if outline is None:
        return None
    points = outline.get("points", "").replace(",", " ").split()
    return bounding_box(points or [point.get(axis) for point in outline for axis in "xy"])
