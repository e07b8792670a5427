"""Intervals, agreement and tests: numbers in, numbers out."""
