"""The segmenters by name."""

from __future__ import annotations

from collections.abc import Callable

from glossator.errors import UsageError
from glossator.named import make_variant
from glossator.text.segment.cohesion import Cohesion
from glossator.text.segment.segmentation import Segmenter
from glossator.text.segment.texttiling import TextTiling

SEGMENTERS: dict[str, Callable[..., Segmenter]] = {"auto": Cohesion, "texttiling": TextTiling}


def make_segmenter(method: str | Segmenter = "auto") -> Segmenter:
    """The segmenter that a name such as "texttiling:block=6" describes."""
    made = make_variant("method", method, SEGMENTERS) if isinstance(method, str) else method
    if not hasattr(made, "segment"):
        raise UsageError("a segmenter is a name, or an object with a segment(text) method")
    return made
