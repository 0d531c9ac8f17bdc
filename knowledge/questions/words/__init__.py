"""A message as tokens, each with its meaning."""
