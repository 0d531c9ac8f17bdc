"""The times that a question mentions, and the meetings that they name."""
