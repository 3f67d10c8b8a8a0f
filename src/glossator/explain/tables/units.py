"""The ways to cut a page's prose into the passages that are ranked."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import TYPE_CHECKING, NamedTuple

from glossator.document import Document, Passage, Span

if TYPE_CHECKING:
    from glossator.text.segment.segmentation import Segmentation

_LONGEST_PARAGRAPH = 4000  # characters; a longer run has lost its own breaks


class Units(NamedTuple):
    passages: Sequence[Passage]
    segmentations: tuple[Segmentation, ...] = ()  # of the runs that were cut by topic


def paragraphs(document: Document) -> Units:
    """The page's paragraphs and lists; in plain text, what lies between blank lines."""
    if document.passages or document.tables:
        return Units(document.passages)
    from glossator.text.sentences import paragraph_spans

    spans = paragraph_spans(document.text)
    return Units([Passage(start, end, document.text[start:end]) for start, end in spans])


def sections(document: Document) -> Units:
    """All the prose between two headings. Its text leaves out the tables in that stretch."""
    groups = groupby(paragraphs(document).passages, lambda passage: passage.section)
    return Units([_join(list(group)) for _, group in groups])


def tiles(document: Document) -> Units:
    """TextTiling over all the prose, which takes no notice of headings."""
    passages = paragraphs(document).passages
    return _cut([passages] if passages else [], "texttiling", document.language)


def automatic(document: Document) -> Units:
    """The paragraphs and lists, with very long ones cut by topic."""
    passages = paragraphs(document).passages
    long = [[passage] for passage in passages if len(passage.text) > _LONGEST_PARAGRAPH]
    if not long:
        return Units(passages)
    pieces, segmentations = _cut(long, "auto", document.language)
    short = (passage for passage in passages if len(passage.text) <= _LONGEST_PARAGRAPH)
    return Units(sorted([*short, *pieces], key=lambda passage: passage.start), segmentations)


UNITS: dict[str, Callable[[Document], Units]] = {
    "auto": automatic,
    "paragraph": paragraphs,
    "section": sections,
    "tile": tiles,
}


def _join(passages: Sequence[Passage]) -> Passage:
    text = "\n\n".join(passage.text for passage in passages)
    return replace(passages[0], end=passages[-1].end, text=text)


def _cut(runs: Iterable[Sequence[Passage]], method: str, language: str | None) -> Units:
    from glossator.text.segment.methods import make_segmenter

    segmenter = make_segmenter(method)
    pieces: list[Passage] = []
    segmentations = []
    for run in runs:
        text = _join(run).text
        cut, placed = _place(segmenter.segment(text, language), run, text)
        segmentations.append(cut)
        pieces += placed
    return Units(pieces, tuple(segmentations))


def _place(
    cut: Segmentation, run: Sequence[Passage], text: str
) -> tuple[Segmentation, list[Passage]]:
    """From offsets in the run's joined text to offsets in the document."""
    starts = [0, *accumulate(len(passage.text) + 2 for passage in run[:-1])]

    def owner(offset: int) -> int:
        return bisect_right(starts, offset) - 1

    def placed(offset: int) -> int:
        return run[owner(offset)].start + offset - starts[owner(offset)]

    pieces = [
        replace(run[owner(start)], start=placed(start), end=placed(end), text=text[start:end])
        for start, end in cut.spans
    ]
    spans = tuple(Span(piece.start, piece.end) for piece in pieces)
    return replace(cut, spans=spans, positions=tuple(map(placed, cut.positions))), pieces
