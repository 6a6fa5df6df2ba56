"""Starts the app and a browser on this machine, for the tests and the benchmarks."""
