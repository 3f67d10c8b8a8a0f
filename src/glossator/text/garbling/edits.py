"""The edits that garble a spelling, sorted into classes that share one cost.

An edit turns a clean unit into an observed one. A unit is nothing, a character or a listed
pair of letters. Strings are in lower case, so "b" stands for "B" too.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import permutations, product
from string import ascii_lowercase, digits, punctuation

Edit = tuple[str, str]  # observed, clean

WILDCARDS = "#?_\ufffd"  # each stands for one lost letter
ANY_RUN = "*"
FOREIGN = "\x7f"  # any letter outside ASCII
STRAY = "\x01"  # any symbol outside ASCII, and control characters
# Edits that depend on their place have no letters of their own, so they get a stand-in.
DOUBLED, UNDOUBLED, SWAPPED, FIRST, EDGE, CUT, SKIPPED, BREAK = (
    (chr(code), "") for code in range(2, 10)
)

_MARKS = punctuation + STRAY
_CHARACTERS = ascii_lowercase + digits + _MARKS + " " + FOREIGN
_VOWELS = "aeiouy"
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def _among(groups: str) -> list[Edit]:
    """Each unit of a group for each other one. Spaces part groups, and slashes part units."""
    units = (group.split("/") if "/" in group else group for group in groups.split())
    return [(observed, clean) for group in units for observed, clean in permutations(group, 2)]


def _added(units: Iterable[str]) -> list[Edit]:
    return [(unit, "") for unit in units]


def _lost(units: Iterable[str]) -> list[Edit]:
    return [("", unit) for unit in units]


def _neighbouring_keys() -> list[Edit]:
    keys = {key: (x + y / 3, y) for y, row in enumerate(_KEYBOARD) for x, key in enumerate(row)}
    return [
        (a, b)
        for (a, (ax, ay)), (b, (bx, by)) in permutations(keys.items(), 2)
        if abs(ax - bx) < 1.1 and abs(ay - by) <= 1
    ]


def _common_classes() -> dict[str, list[Edit]]:
    return {
        "any for any": list(permutations(_CHARACTERS, 2)),
        "letter for letter": _among(ascii_lowercase),
        "foreign letter": [
            edit for c in ascii_lowercase + FOREIGN for edit in ((c, FOREIGN), (FOREIGN, c))
        ],
        "mark for mark": list(permutations(_MARKS + " ", 2)),
        "letter added": _added(ascii_lowercase + digits + FOREIGN),
        "letter lost": _lost(ascii_lowercase + digits + FOREIGN),
        "mark added": _added(_MARKS),
        "mark lost": _lost(_MARKS),
        "space added": _added(" "),
        "hyphen added": _added("-"),
        "line break or letter spacing": [BREAK],
        "space lost": _lost(" "),
        "doubled": [DOUBLED],
        "undoubled": [UNDOUBLED],
        "swapped": [SWAPPED],
        "first letter wrong": [FIRST],
        "mark at an end": [EDGE],
        "ending lost": [CUT],
        "letter under a star": [SKIPPED],
    }


def _ocr_classes() -> dict[str, list[Edit]]:
    """Classes by shape. An edit belongs to the last class that lists it."""
    return {
        "digit for digit": _among(digits),
        "same height": _among("acemnorsuvwxz bdfhiklt gjpqy"),
        "similar capitals": _among("bdpr bhkr efpbk cgoqd hnm tiy uvo ul sb"),
        "similar shape": _among("aeos nuao rn mn vu wv wu wm hn hk gq gy ij jl rt ri ce rv sz tc"),
        "twin shape": _among("ilt ft fl fi ec oc oa oe hb nu vy fs"),
        "sign for letter": [
            *_among("1t 8s 8b 6b 6g 9g 2z 4a 3s @a &a $s"),
            *product("!|[](){}/\\:;" + STRAY, "iltfj1"),
        ],
        "digit for its twin": _among("1i 1l 0o 5s"),
        "similar digits": _among("3568 0689 17 14 27 23"),
        "thin letter added": _added("iltr"),
        "thin letter lost": _lost("iltrf"),
        "strokes regrouped": _among(
            "rn/m in/m ni/m ri/n ii/u ii/n li/h ti/h cl/d ci/d el/d ol/d al/d vv/w li/u ll/u il/u "
            "ti/u tl/u ll/h il/h fi/h fl/h li/b lo/b lc/k le/k tn/m nn/m rr/m ur/m ru/m ar/w "
            "ri/h ir/n it/n rt/n ti/n tr/n ct/d fi/n ui/m im/un rm/nn"
        ),
    }  # fmt: skip


def _typing_classes() -> dict[str, list[Edit]]:
    """Classes by key and by sound. An edit belongs to the last class that lists it."""
    return {
        "neighbouring key": _neighbouring_keys(),
        "vowel for vowel": _among(_VOWELS),
        "similar sound": _among("bp dt fv gk mn gj bd vw uw lr xs xc gc tc"),
        "same sound": _among("ckq csz iy"),
        "vowel added": _added(_VOWELS),
        "vowel lost": _lost(_VOWELS),
        "weak letter added": _added("hrnlst"),
        "weak letter lost": _lost([*"hrnlstcw", "gh", "ue"]),
        "spelled by sound": _among(
            "ph/f gh/f ck/k/c ch/k ch/c ti/sh/ci/si/ch ks/x/cs qu/kw qu/k kn/n wr/r wh/w mb/m gn/n "
            "ps/s sc/s dg/j dg/g ce/s se/z ed/t th/f le/al/el ee/ea/ie/ei/y ee/i ea/i ai/ay/ei "
            "oo/ou/ew/ue ow/ou/oa oo/u au/aw/or au/o er/a re/er/or/ar/ur"
        ),
    }


def edit_classes(noise: str) -> dict[str, list[Edit]]:
    """Every class of the noise "ocr" or "typing", from general to particular."""
    particular = {"ocr": _ocr_classes, "typing": _typing_classes}[noise]()
    wildcards = list(product(WILDCARDS[:-1], _CHARACTERS.replace(" ", "")))
    return _common_classes() | particular | {"wildcard": wildcards}
