"""LangChain, LlamaIndex and scikit-learn."""

from functools import partial

from glossator.named import submodule

__getattr__ = partial(submodule, __name__)
