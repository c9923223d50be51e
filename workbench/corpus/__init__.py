"""Real poems: reading, cleaning and splitting them, and the forms of both scripts."""
