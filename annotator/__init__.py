"""Measure how well people do on Chinese and Cantonese language benchmarks."""
