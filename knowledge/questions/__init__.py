"""Text into asks: the lexicon, mentions of meetings, and the accounting of every word."""
