"""Measures of the model on held-out poems."""
