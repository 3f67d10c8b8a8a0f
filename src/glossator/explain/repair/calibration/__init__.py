"""The evidence from which the networks give probabilities."""
