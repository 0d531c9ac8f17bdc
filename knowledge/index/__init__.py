"""Generations: their archives, Qdrant collections and encoders."""
