"""Questions that the documents' sentences answer."""
