"""The training loop, its recipes and background jobs."""
