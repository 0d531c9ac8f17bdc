"""Finding sentences: reading a subject, ranking, and excerpts."""
