"""Questions that a table answers, read into queries."""
