"""Results into words, tables and charts."""
