"""Correcting sentences with a model's help, and comparing two people's work."""
