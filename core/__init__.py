"""Sentences, the merge loop, formats, search, metrics, drawing and the workspace."""
