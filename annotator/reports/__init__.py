"""The result record as tables, JSON, HTML and leaderboard files. Nothing is computed here."""
