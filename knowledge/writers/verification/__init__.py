"""Checks a model's answer against the evidence that it was sent and the typed facts."""
