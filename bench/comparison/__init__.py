"""Builds CUDA programs with several compilers, runs them and compares the results."""
