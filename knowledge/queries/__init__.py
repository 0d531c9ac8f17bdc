"""The typed query: its fields, its tables and its execution. It returns values."""
