"""PowerPoint presentations: PPTX, and PPT. A slide is a page, and its speaker's notes are prose."""

from __future__ import annotations

from glossator.document import Document
from glossator.readers.documents.converted import place, read_converted
from glossator.readers.documents.office.elements import markup_of, read_sections, require_whole
from glossator.readers.io.sources import Source


def parse(source: Source) -> Document:
    slides = read_sections(source, "PowerPoint presentation", "ppt")
    markup = "".join(
        f"<section{place(number)}>"
        f"{markup_of([*slide['elements'], *slide.get('speaker_notes', ())])}</section>"
        for number, slide in enumerate(slides, 1)
        if not slide.get("hidden")
    )
    title = slides[0].get("title") if slides else None
    return read_converted(require_whole(source, markup), source.name, title)
