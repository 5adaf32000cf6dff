"""The engines, the flat chunker and the bundled weights."""
