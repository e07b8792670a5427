"""Other people's files to our records, and back."""
