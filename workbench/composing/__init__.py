"""From a request to drafts, polished lines and attention."""

import os

# Read when torch loads. Idle threads spin long enough to bridge the search's small steps, but not for the default's
# milliseconds, which would be ruinous on a busy machine.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
