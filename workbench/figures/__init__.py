"""Heatmaps and printed sheets, the same on screen and in a file."""
