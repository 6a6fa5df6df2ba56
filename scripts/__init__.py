"""Generators of files that are committed. `make generate` runs them."""
