"""Writing corrections into a report's own files, a copy of them, or its server."""
