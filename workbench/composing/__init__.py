"""From a request to drafts, polished lines and attention."""
