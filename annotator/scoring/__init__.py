"""Metrics, reducers, agreement, intervals and tests."""
