"""Clustering algorithms and their measures. Nothing is imported here, to keep start-up short."""
