"""What Tesseract's confidence adds to detection, on pages that are typeset and blurred here.

`python -m benchmarks confidence --sweep` tries other weights on the fitting half of the articles.
"""

import io
import shutil
import subprocess
import sys
import textwrap
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

import glossator
from benchmarks.measure import print_table
from glossator.evaluate.words.garbled import detection_scores
from glossator.explain.repair import engines
from glossator.explain.repair.detection import Detector
from glossator.text.tokens import tokenize
from scripts.word_data import is_for_fitting, records

PAGES = 50


def scan(text, draw):
    """Tesseract's reading of a poor scan of the text."""
    lines = textwrap.wrap(text, 90, break_on_hyphens=False)
    page = Image.new("L", (1100, 30 * len(lines) + 40), 255)
    font = ImageFont.load_default(22)
    ImageDraw.Draw(page).multiline_text((20, 20), "\n".join(lines), font=font, spacing=8)
    blurred = page.filter(ImageFilter.GaussianBlur(draw.uniform(1.4, 1.85)))
    pixels = np.asarray(blurred) + draw.normal(0, draw.uniform(8, 18), page.size[::-1])
    image = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(image, "png")
    command = ["tesseract", "-", "-", "--psm", "6", "hocr"]
    return glossator.read(
        subprocess.check_output(command, input=image.getvalue(), stderr=subprocess.DEVNULL)
    )


def errors_in(read, clean):
    tokens = [tokenize(text) for text in (read, clean)]
    words = [[t.words[i] for i in t.ids] for t in tokens]
    return [
        (tokens[0].starts[i], tokens[0].ends[i])
        for kind, first, last, _, _ in SequenceMatcher(None, *words, autojunk=False).get_opcodes()
        if kind != "equal"
        for i in range(first, last)
    ]


def scores(pages, errors):
    found = [Detector().detect([page])[0] for page in pages]
    return detection_scores([[(s.start, s.end) for s in suspects] for suspects in found], errors)


def main():
    if not shutil.which("tesseract"):
        sys.exit("This benchmark needs tesseract: apt-get install tesseract-ocr")
    is_sweep, draw = "--sweep" in sys.argv, np.random.default_rng(0)
    articles = [a for a in records("articles/dev") if is_for_fitting(a["title"]) == is_sweep]
    texts = [text for article in articles if (text := article["text"][:1800]).isascii()][:PAGES]
    pages = [scan(text, draw) for text in texts]
    errors = [errors_in(page.text, text) for page, text in zip(pages, texts, strict=True)]
    rows = [["without confidence", *scores([replace(page, words=()) for page in pages], errors)]]
    for weight in (0.4, 0.6, 0.8, 1.0, 1.3) if is_sweep else (engines.WEIGHT,):
        engines.WEIGHT = weight
        rows.append([f"with confidence, weight {weight}", *scores(pages, errors)])
    print_table([f"{sum(map(len, errors)):,} errors, no index", "Precision", "Recall", "F1"], rows)
