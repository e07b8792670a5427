"""Other people's files as text, rows and columns."""
