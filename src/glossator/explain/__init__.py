"""From a hard place to its gloss: tables, words and links."""

from functools import partial

from glossator.named import submodule

__getattr__ = partial(submodule, __name__)
