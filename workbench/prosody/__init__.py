"""The rules of regulated verse, in plain Python."""
