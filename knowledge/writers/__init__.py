"""From a question to a reply: the extractive writer, and Claude."""
