"""The training loop, its recipes and background jobs."""

import os

# Read when torch is imported. Threads that spin while they wait gain a little on an idle computer,
# and make training many times slower on one that is in use.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
