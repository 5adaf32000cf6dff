"""Training in the background: each job is a folder in the workspace and a process of its own."""
