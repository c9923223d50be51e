"""The neural network and its files."""
