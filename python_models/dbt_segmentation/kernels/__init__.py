"""Numerical kernels on plain arrays, for the work where scikit-learn hits a wall."""
