"""The papers' scorers and classifiers, the default for tables, and selection."""

from functools import partial

from glossator.named import submodule

__getattr__ = partial(submodule, __name__)
