"""Training the flat chunker."""
