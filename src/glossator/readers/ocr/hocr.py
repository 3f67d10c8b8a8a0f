"""hOCR. It is read as HTML, since many such files are not well-formed XML."""

from __future__ import annotations

import re

from lxml import etree

from glossator.document import Document
from glossator.errors import InputError
from glossator.readers.io.safe_xml import ENTITIES_REFUSED, Element
from glossator.readers.io.sources import Source
from glossator.readers.recognised import Transcript, bounding_box, share

_BLOCKS = {"ocr_page", "ocr_carea", "ocr_column", "ocr_par", "ocrx_block"}
_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}
_WORDS = {"ocrx_word", "ocr_word"}
_TEXT_HOLDERS = _LINES | _WORDS
# The ids under which Tesseract lists, beside a letter or a word, the others that it considered.
CHOICES = re.compile(r"(?:lstm_choices|symbol|timestep|choice)_?\d")


def parse(source: Source) -> Document:
    return transcribe(source).document(source.name)


def holds_text(classes: str) -> bool:
    """Whether an element with this `class` is a line or a word."""
    return not _TEXT_HOLDERS.isdisjoint(classes.split())


def transcribe(source: Source) -> Transcript[int]:
    """A word's origin is the number of its element among those that `holds_text`."""
    transcript: Transcript[int] = Transcript()
    root, page = _tree(source), 0
    holders = (element for element in root.iter() if holds_text(element.get("class", "")))
    numbers = {element: number for number, element in enumerate(holders)}
    etree.strip_elements(root, "del", with_tail=False)  # readings that the engine rejected
    # The format counts confidences in percent, but kraken writes them from 0 to 1.
    is_kraken = root.xpath("//meta[@name='ocr-system'][starts-with(@content, 'kraken')]")
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        classes = _classes(element)
        page += "ocr_page" in classes
        if classes & _BLOCKS:
            transcript.end_paragraph()
            transcript.language = transcript.language or element.get("lang")
        elif classes & _LINES:
            transcript.end_line()
        if classes & _WORDS or (classes & _LINES and not _has_parts(element)):
            _add(transcript, element, numbers[element], max(page, 1), 1 if is_kraken else 100)
            walk.skip_subtree()
    if not page and not transcript.origins:
        raise InputError(source.name, "is not hOCR: it has no element of class ocr_page")
    return transcript


def _tree(source: Source) -> Element:
    markup = source.read_text(is_markup=True)
    if "<!ENTITY" in markup:
        raise InputError(source.name, ENTITIES_REFUSED)
    # Unlike a browser's parser, this one closes XHTML's <span/> and <title/>.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(f"<html>{markup}".encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        raise InputError(source.name, "is past the limit of 10 MB in one text or 256 nested tags")
    return root


def _classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _has_parts(line: Element) -> bool:
    return any(_classes(part) & (_WORDS | _LINES | _BLOCKS) for part in line.iterdescendants())


def _add(transcript: Transcript[int], element: Element, origin: int, page: int, sure: int) -> None:
    entries = filter(None, map(str.split, element.get("title", "").split(";")))
    properties = {name: values for name, *values in entries}
    is_by_letter = _classes(element) & _WORDS and any("ocrx_cinfo" in _classes(c) for c in element)
    for part in list(element.iterdescendants()):
        if CHOICES.match(part.get("id", "")):
            part.clear(keep_tail=True)
    confidences = [share(v, sure) for v in properties.get("x_wconf", properties.get("x_confs", []))]
    transcript.add(
        ("" if is_by_letter else " ").join("".join(element.itertext()).split()),
        origin,
        confidence=min((value for value in confidences if value is not None), default=None),
        box=bounding_box(properties.get("bbox", [])),
        page=page,
    )
