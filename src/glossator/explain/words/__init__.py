"""The word job: for a garbled word, its reading and the entry meant."""

from glossator.explain.words.explainer import WordExplainer, explain_words

__all__ = ["WordExplainer", "explain_words"]
