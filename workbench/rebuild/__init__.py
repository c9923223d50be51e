"""Rebuilds what is derived in resources/; needs the dev dependency group."""
