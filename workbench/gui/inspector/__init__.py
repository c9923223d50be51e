"""The right-hand column: all about the character or word under the cursor."""
