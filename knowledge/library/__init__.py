"""The desk's own files: private, and kept apart from the Copom's words."""
