"""Choose how cautiously `correct` guesses: python -m scripts.fit_guesses

Run `fit_repair` first. A guess must be some times as probable as that the word is right as it is.
The lowest such odds are taken at which guessing adds little to the harm in the fitting scans.
"""

from collections import defaultdict

import numpy as np

from glossator.document import Document
from glossator.evaluate.words.corrections import Pair, measure
from glossator.explain.repair.corrector import Corrector
from glossator.explain.repair.groups import MOST_AT_ONCE
from glossator.explain.repair.selection import changes_of
from scripts.fit_repair import save
from scripts.repair_data import SCANS, scans

ODDS = (1, 1.5, 2, 3, 4, 6, 8)
MOST_HARM = 1.1  # times the words broken for each one mended with no guesses


def outcomes(name):
    """For no guesses and for each of `ODDS`: the share of errors removed, and the harm."""
    language, corrector = name.rpartition("-")[2], Corrector()
    pairs = [Pair(Document(name, text, language=language), truth) for text, truth in scans(name)]
    found = defaultdict(lambda: [[] for _ in pairs])
    for collection in corrector.collections([pair.document for pair in pairs]):
        for odds in (None, *ODDS):
            own = found[odds]
            for number, change in collection.located(changes_of(collection, corrector.sure, odds)):
                own[number].append(change)
    for changes in found.values():
        *_, removed, mended, broken = measure(pairs, lambda _, own=changes: own, MOST_AT_ONCE)
        yield removed, broken / mended


def main():
    removed, harm = np.mean([list(outcomes(name)) for name in SCANS], axis=0).T
    for row in zip(("none", *ODDS), removed, harm, strict=True):
        print("odds {}: {:.3f} removed, {:.3f} broken for each one mended".format(*row))
    allowed = harm[1:] <= MOST_HARM * harm[0]
    save({}, {"guess odds": ODDS[allowed.argmax() if allowed.any() else -1]})


if __name__ == "__main__":
    main()
