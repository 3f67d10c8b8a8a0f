"""A segmentation's coherence curve and cuts, as a figure of the report."""

from __future__ import annotations

import numpy as np

from glossator.render.report.html import Markup, element
from glossator.render.terminal.screen import counted
from glossator.text.segment.segmentation import Segmentation

_WIDTH, _HEIGHT = 1000, 100  # of the drawing, which is stretched to the page
_MOST_NUMBERED = 24  # segments; more numbers would overlap


def curve_figure(segmentation: Segmentation) -> Markup:
    start, end = segmentation.spans[0].start, segmentation.spans[-1].end
    places = (np.array(segmentation.positions) - start) / (end - start)
    edges = [(span.start - start) / (end - start) for span in segmentation.spans]
    highest = max(segmentation.coherence) or 1
    # One point for each column of the drawing, the lowest: the dips are what matters.
    columns, firsts = np.unique((places * _WIDTH).round().astype(int), return_index=True)
    levels = np.minimum.reduceat(segmentation.coherence, firsts) / highest
    points = [f"{x},{(0.97 - 0.9 * y) * _HEIGHT:.1f}" for x, y in zip(columns, levels, strict=True)]
    floor = [f"{columns[-1]},{_HEIGHT}", f"{columns[0]},{_HEIGHT}"]
    cuts = dict.fromkeys(f"M{edge * _WIDTH:.0f} 0V{_HEIGHT}" for edge in edges[1:])
    caption = f"Coherence along the text, which is cut into {counted(len(edges), 'segment')}"
    drawing = element(
        "svg",
        element("polygon", points=" ".join(points + floor)),
        element("polyline", points=" ".join(points)),
        element("path", d="".join(cuts)),
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        preserveAspectRatio="none",
        role="img",
        aria_label=caption,
    )
    numbers = (
        element(
            "button",
            str(number),
            style=f"left:{edge:.1%}",
            data_segment=span.start,
            aria_label=f"Go to segment {number}",
        )
        for number, (edge, span) in enumerate(zip(edges, segmentation.spans, strict=True), 1)
        if len(edges) <= _MOST_NUMBERED
    )
    parts = element("div", drawing, numbers), element("figcaption", caption)
    return element("figure.curve", parts, lang="en", dir="ltr")
