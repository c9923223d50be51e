"""From a request to drafts, polished lines and attention."""

import os

# Read when torch loads. By default its threads spin for milliseconds after each of the search's small steps, which
# makes a poem several times as slow once any other program wants a core.
os.environ.setdefault("GOMP_SPINCOUNT", "1000")
