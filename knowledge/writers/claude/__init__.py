"""The writer that asks Claude, and posts only what verification passes."""
