"""How close a segmenter's cuts come to labelled boundaries."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from glossator.evaluate.labelled import is_list_of, read_labelled
from glossator.evaluate.metrics import Results, pk, standard_error
from glossator.readers.io.sources import Location
from glossator.text.segment.methods import make_segmenter
from glossator.text.segment.segmentation import Segmenter
from glossator.text.segment.texttiling import nearest

SHAPE = '{"segments": [["sentence", "sentence"], ["sentence"], ...]}'
SegmentedText: TypeAlias = Sequence[Sequence[str]]  # each segment's sentences or paragraphs


def read_segmented(locations: Iterable[Location]) -> list[SegmentedText]:
    return read_labelled(locations, _segments, SHAPE)


def segment_error(text: SegmentedText, segmenter: Segmenter | None, separator: str = " ") -> float:
    """Pk over the text's items, which the segmenter sees joined by the separator.

    A cut counts at the nearest break between items. No segmenter makes no cut.
    """
    items = [item for segment in text for item in segment]
    starts = np.cumsum([0, *(len(item) + len(separator) for item in items[:-1])])
    spans = segmenter.segment(separator.join(items)).spans[1:] if segmenter else ()
    cuts = starts.searchsorted(nearest(starts, np.array([span.start for span in spans], np.intp)))
    true = np.cumsum([len(segment) for segment in text[:-1]])
    return pk(true.tolist(), np.unique(cuts).tolist(), len(items))


def segment_results(
    texts: Sequence[SegmentedText], methods: Sequence[str], separator: str = " "
) -> Results:
    segmenters = {method: make_segmenter(method) for method in methods}
    rows = []
    for name, segmenter in {**segmenters, "no cuts": None}.items():
        errors = [segment_error(text, segmenter, separator) for text in texts]
        rows.append([name, float(np.mean(errors)), standard_error(errors)])
    title = f"Pk over {len(texts)} texts; lower is better"
    return Results(title, ["Method", "Pk", "Standard error"], rows)


def _segments(_source: str, fields: Any) -> SegmentedText:
    match fields:
        case {"segments": [*segments]} if segments and all(is_list_of(str, s) for s in segments):
            return segments
    raise ValueError('has no "segments", or an empty one')
