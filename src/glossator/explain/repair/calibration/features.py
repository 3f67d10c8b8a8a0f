"""What the calibrating networks are told about a token, and about a change to a run of tokens."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from glossator.arrays import Array, Ids, expand
from glossator.explain.repair.calibration.damage import Damage
from glossator.explain.repair.decoding.alignment import align
from glossator.explain.repair.decoding.channel import NOISES, SINGLES, WILDCARDS
from glossator.explain.repair.decoding.decoder import Decoding
from glossator.explain.repair.decoding.tokens import APART, LINE_BREAK, SPACED, TOUCHING
from glossator.explain.repair.language.alphabet import APOSTROPHE, END, LOWER, SYMBOLS, Spellings
from glossator.explain.repair.language.counts import pair_keys, tally, values_of
from glossator.explain.repair.language.letters import letters_costs
from glossator.linear import Features


def log_odds(probabilities: Array) -> Array:
    return np.asarray(np.log((probabilities + 1e-5) / (1 + 1e-5 - np.minimum(probabilities, 1))))


class Evidence:
    """The features of one decoding. A count is given as log(1 + count)."""

    def __init__(self, decoding: Decoding) -> None:
        self._decoding, self._tokens = decoding, decoding.tokens
        self._alphabet = decoding.vocabulary.lexicon.alphabet
        self._kept = np.flatnonzero(decoding.edges.candidates < 0)  # each token's own edge
        self.rightness = decoding.posteriors.probabilities[self._kept]
        tokens, words = self._tokens, decoding.readings.words
        self._keys, self._is_word = words.keys[tokens.types], ~tokens.is_mark[tokens.types]
        self._capitals = tokens.spellings.count_of(np.arange(SYMBOLS) != LOWER)
        self._written = tally(self._keys)
        self._damage = Damage(decoding, self.rightness, values_of(self._written, self._keys))
        inner = ~tokens.opens_sentence
        self._inner = tally(self._keys[inner], self.rightness[inner])
        self._titled = tally(
            self._keys[inner], (self.rightness * tokens.is_title[tokens.types])[inner]
        )

    def capital_shares(self, keys: Array) -> tuple[Array, Array]:
        """How often these words have a capital inside a sentence, and how often they are there."""
        seen = values_of(self._inner, keys)
        return (values_of(self._titled, keys) + 0.1) / (seen + 0.2), seen

    def of_tokens(self, places: Ids) -> Features:
        decoding, tokens, found = self._decoding, self._tokens, self._decoding.posteriors
        types, keys, edges = tokens.types[places], self._keys[places], self._kept[places]
        words, usage, lexicon = decoding.readings.words, decoding.usage, decoding.vocabulary.lexicon
        lengths, times = words.lengths[types], values_of(self._written, keys)
        here = pair_keys(tokens.owners[places] + 1, keys)
        digits = tokens.spellings.count_of(self._alphabet.is_digit)
        features = {
            "right": log_odds(self.rightness[places]),
            "right at first": log_odds(decoding.unadapted[places]),
            "listed cost": np.minimum(words.costs[types], 45) * self._is_word[places],
            "own cost": np.minimum(found.word_costs[edges] + decoding.edges.costs[edges], 45),
            "listed": words.is_listed[types],
            "approved": words.is_approved[types],
            "variant": decoding.is_variant[types],
            "cost a letter": self._letter_costs[types] / (lengths + 1),
            "length": np.log(lengths + 0.5),
            "one letter": lengths == 1,
            "mark": ~self._is_word[places],
            "share of digits": digits[types] / (lengths + 0.01),
            "has digits": digits[types] > 0,
            "title": tokens.is_title[types],
            "capitals": (self._capitals[types] > 1) * self._capitals[types] / (lengths + 0.01),
            "odd capitals": decoding.odd_capitals[types],
            "opens sentence": tokens.opens_sentence[places],
            "times written": np.log(times),
            "times right": _log(values_of(usage.words, keys) - usage.given[places, 0]),
            "times right here": _log(values_of(usage.in_document, here) - usage.given[places, 0]),
            "broken": tokens.ends[places] - tokens.starts[places] > lengths + 1,
            "left lift": found.left_lifts[edges],
            "right lift": found.right_lifts[edges],
            "has pairs": np.full(len(places), lexicon.language == "en"),
            "has transitions": np.full(len(places), len(lexicon.transitions.as_left) > 1),
            "compounds": np.full(len(places), lexicon.compounds),
            "typing": np.full(len(places), decoding.typing),
        }
        return features | self._damage.rates(places)

    def surroundings(self, firsts: Ids, lasts: Ids) -> Features:
        tokens = self._tokens
        features: Features = {}
        kinds = {
            "apostrophe": [word in "'‘" for word in tokens.words],
            "hyphen": [word in "-—" for word in tokens.words],
            "stop": [word == "." for word in tokens.words],
        }
        for side, places, gaps in (("before", firsts - 1, firsts), ("after", lasts, lasts)):
            gap, places = tokens.gaps[gaps], places.clip(0, len(tokens) - 1)
            types, exists = tokens.types[places], gap != APART
            features |= {
                f"touches {side}": gap == TOUCHING,
                f"line ends {side}": gap >= LINE_BREAK,
                f"word {side}": exists & self._is_word[places],
                f"title {side}": exists & tokens.is_title[types],
                f"wrong {side}": exists * (1 - self.rightness[places]),
                f"cost {side}": exists
                * np.minimum(self._decoding.posteriors.word_costs[self._kept[places]], 25),
            }
            features |= {f"{k} {side}": exists & np.array(v, bool)[types] for k, v in kinds.items()}
        return features

    def of_changes(self, chosen: Ids) -> Features:
        """Of edges. They share the features of their dearest token."""
        decoding, tokens, found = self._decoding, self._tokens, self._decoding.posteriors
        edges, usage, readings = decoding.edges.take(chosen), decoding.usage, decoding.readings
        firsts, lasts = edges.firsts, edges.lasts
        numbers, members = expand(firsts, lasts - firsts)
        kept_costs = (found.word_costs + decoding.edges.costs)[self._kept]
        order = np.lexsort((-kept_costs[members], numbers))
        dearest = members[order[numbers.searchsorted(np.arange(len(chosen)))]]

        def over_run(values: Array, skipped: int = 0) -> Array:
            before = np.append(0, values.cumsum(dtype=np.float64))
            return np.asarray(before[lasts] - before[firsts + skipped])

        used, each = np.unique(edges.candidates, return_inverse=True)
        keys = readings.words.keys[readings.bounds[edges.readings]]
        posterior, pairs = found.probabilities[chosen], np.bincount(each)[each]
        others = np.bincount(each, posterior)[each] - posterior
        shares, _ = self.capital_shares(keys)
        own_costs, whole = over_run(kept_costs), found.word_costs[chosen] + edges.costs
        here = pair_keys(tokens.owners[firsts] + 1, keys)
        times = values_of(usage.words, keys) - posterior
        likeliest = np.zeros(len(tokens), np.float32)
        np.maximum.at(likeliest, members, posterior[numbers])
        features = {
            "posterior": log_odds(posterior),
            "share of the changes": log_odds(posterior / (1.0001 - self.rightness[dearest])),
            "behind the likeliest": np.log(posterior / likeliest[dearest]),
            "posterior elsewhere": log_odds((others + 0.01 * posterior) / (pairs - 0.99)),
            "times proposed": np.log(pairs),
            "edit cost": edges.costs,
            "reading's own cost": np.minimum(found.word_costs[chosen], 45),
            "gain": np.arcsinh((own_costs - whole) / 4),
            "tokens": lasts - firsts,
            "words": over_run(self._is_word),
            "unlisted words": over_run(self._is_word & ~readings.words.is_listed[tokens.types]),
            "approved words": over_run(readings.words.is_approved[tokens.types]),
            "right tokens": over_run(decoding.unadapted),
            "spaces": over_run(tokens.gaps[:-1] == SPACED, 1),
            "line breaks": over_run(tokens.gaps[:-1] == LINE_BREAK, 1),
            "opens with a mark": ~self._is_word[firsts],
            "ends with a mark": ~self._is_word[lasts - 1],
            "reading's times": _log(times),
            "reading's times here": _log(values_of(usage.in_document, here) - posterior),
            "reading's times written": _log(values_of(self._written, keys)),
            "reading's case fits": (2 * shares - 1)
            * (2 * tokens.is_title[tokens.types[firsts]] - 1)
            * ~tokens.opens_sentence[firsts],
            "reading's left lift": found.left_lifts[chosen],
            "reading's right lift": found.right_lifts[chosen],
            "run's left lift": found.left_lifts[self._kept[firsts]],
            "run's right lift": found.right_lifts[self._kept[lasts - 1]],
        }
        features |= {name: values[each] for name, values in self._of_candidates(used).items()}
        features |= self._endings(firsts, lasts, edges.readings)
        return features | self.of_tokens(dearest) | self.surroundings(firsts, lasts)

    def _of_candidates(self, used: Ids) -> Features:
        decoding, alphabet = self._decoding, self._alphabet
        channels, readings = decoding.channels, decoding.candidates.readings
        written, clean = decoding.candidates.written.take(used), readings.spellings.take(used)
        words, letters = readings.words, decoding.vocabulary.lexicon.costs.letters
        (ocr, edits), (typing, _) = (
            align(channels.costs[n], channels.rules, written, clean) for n in NOISES
        )
        is_plain = np.arange(SYMBOLS) < 128
        singles = np.where(edits[:, 1] < SINGLES, edits[:, 1], SYMBOLS + 1)
        is_family = np.isin(edits[:, 1], np.concatenate(channels.families))

        def in_edits(values: Array | None) -> Array:
            return np.bincount(edits[:, 0], values, len(used))

        def written_has(characters: str) -> Array:
            return written.count_of(alphabet.among(characters)) > 0

        heads, tails = _shared_ends(written, clean)
        return {
            "misreading cost": np.minimum(ocr, 35),
            "mistyping cost": np.minimum(typing, 35),
            "fitted whole": decoding.candidates.is_fitted_whole[used],
            "edits": in_edits(None),
            "letters added": in_edits(singles < SYMBOLS),
            "letters dropped": in_edits(singles % SYMBOLS == 0),
            "known damage": in_edits(is_family),
            "same beginning": np.log1p(heads),
            "same ending": np.log1p(tails),
            "same consonants": consonant_keys(written) == consonant_keys(clean),
            "longer by": np.clip(clean.lengths - written.lengths, -4, 4),
            "accents added": clean.count_of(~is_plain)
            - written.count_of(~is_plain & alphabet.is_letter),
            "written hyphen": written_has("-—"),
            "written apostrophe": written_has("'"),
            "written stop": written_has(".,"),
            "written wildcard": written_has(WILDCARDS),
            "reading's apostrophe": clean.count_of(np.arange(SYMBOLS) == APOSTROPHE) > 0,
            "reading's digits": clean.count_of(alphabet.is_digit) > 0,
            "reading is nothing": clean.lengths == 0,
            "reading's length": np.log1p(clean.lengths),
            "reading's words": np.diff(readings.bounds)[used],
            "reading's shortest word": np.log1p(
                np.minimum.reduceat(words.lengths, readings.bounds[:-1])[used]
            )
            if len(used)
            else used,
            "reading's listed cost": np.minimum(readings.summed(words.costs)[used], 45),
            "reading unlisted": readings.summed(~words.is_listed)[used],
            "reading unapproved": readings.summed(~words.is_approved)[used],
            "reading's cost a letter": letters_costs(letters, clean) / (clean.lengths + 1),
        }

    def _endings(self, firsts: Ids, lasts: Ids, readings: Ids) -> Features:
        """How much better the reading's last letters go with its neighbours, as in agreement."""
        tokens, spellings = self._tokens, self._decoding.readings.spellings
        ends = spellings.bounds[1:] - 1
        endings = (
            spellings.symbols[ends - 1].astype(np.int64) * SYMBOLS
            + spellings.symbols[ends - 2] * (spellings.lengths > 1)
            + 1
        )
        # A short word stands for itself, and any other for its ending.
        classes = np.where(spellings.lengths <= 3, spellings.keys(), endings)
        written, weights = classes[tokens.types], self.rightness
        both = weights[:-1] * weights[1:]
        singles, pairs = tally(written, weights), tally(pair_keys(written[:-1], written[1:]), both)

        def lift(lefts: Array, rights: Array, itself: Array | float) -> Array:
            expected = values_of(singles, lefts) * values_of(singles, rights) / len(tokens)
            seen = np.maximum(values_of(pairs, pair_keys(lefts, rights)) - itself, 0)
            return np.asarray(np.log((seen + 0.5) / (expected + 0.5)))

        before, after = written[firsts - 1], written[lasts % len(tokens)]
        both = np.append(both, 0)
        return {
            "reading's ending after the last": lift(before, classes[readings], 0),
            "reading's ending before the next": lift(classes[readings], after, 0),
            "ending after the last": lift(before, written[firsts], both[firsts - 1]),
            "ending before the next": lift(written[lasts - 1], after, both[lasts - 1]),
        }

    @cached_property
    def _letter_costs(self) -> Array:
        letters = self._decoding.vocabulary.lexicon.costs.letters
        return letters_costs(letters, self._tokens.spellings.lower())


def _log(counts: Array) -> Array:
    return np.asarray(np.log1p(np.maximum(counts, 0)))


def consonant_keys(words: Spellings) -> Array:
    """Alike for words that differ only as poor spellers do: in vowels, and in doubled letters."""
    symbols = LOWER[words.symbols]
    before = np.roll(symbols, 1)
    is_kept = (before == END) | (symbols != before) & ~np.isin(symbols, list(b"aeiouy"))
    return Spellings.of(symbols[is_kept]).keys()


def _shared_ends(written: Spellings, clean: Spellings) -> tuple[Ids, Ids]:
    """How many symbols each pair has in common at its beginning and at its end, up to four."""
    shortest, steps = np.minimum(written.lengths, clean.lengths)[:, None], np.arange(4)
    counts = []
    for a, b in (
        (written.bounds[:-1, None] + steps, clean.bounds[:-1, None] + steps),
        (written.bounds[1:, None] - 2 - steps, clean.bounds[1:, None] - 2 - steps),
    ):
        is_same = LOWER[written.symbols.take(a, mode="clip")] == clean.symbols.take(b, mode="clip")
        counts.append((is_same & (steps < shortest)).cumprod(axis=1).sum(axis=1))
    return counts[0], counts[1]
