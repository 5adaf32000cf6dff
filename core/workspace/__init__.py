"""The workspace: one SQLite database of corpora, their sentences and cached predictions."""
