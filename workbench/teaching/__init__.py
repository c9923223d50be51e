"""Well-known poems, exercises and marking."""
