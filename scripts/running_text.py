"""Right running text in English, French and German, from which word order is learnt.

English is the training articles. French is Littré's dictionary, with its quotations (public domain;
Debian's `stardict-xmlittre`). French and German also have the European Parliament's proceedings
(`europarl_raw` in the folder that NLTK_DATA names).
"""

import gzip
import os
import re
from pathlib import Path

from scripts.word_data import records

LITTRE = Path("/usr/share/stardict/dic/XMLittre.dict.dz")


def articles():
    """Without those that `repair_data.articles` gives the networks as clean prose."""
    return [a["text"] for number, a in enumerate(records("articles/train")) if number % 4]


def littre():
    entries = gzip.decompress(LITTRE.read_bytes()).decode()
    # The history of a word quotes Old French, and its etymology other languages.
    modern = re.sub(r"<big>(HISTORIQUE|ÉTYMOLOGIE)</big>.*?(?=<i><small>)", "", entries, flags=re.S)
    quotations = re.findall(r'<span foreground="#0000CD">([^<]+)</span>', modern)
    definitions = re.findall(r"^ +([^<\n]{30,})$", modern, re.MULTILINE)
    return sorted({re.sub(r" ?\[.*?]", "", text) + "." for text in quotations} | set(definitions))


def proceedings(language):
    folder = Path(os.environ["NLTK_DATA"], "corpora/europarl_raw", language)
    return [path.read_text("utf-8").replace("' ", "'") for path in sorted(folder.glob("ep-*"))]


TEXTS = {
    "en": articles,
    "fr": lambda: littre() + proceedings("french") * 2,
    "de": lambda: proceedings("german"),
}
