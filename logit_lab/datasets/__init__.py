"""Labeled points: the type, the catalog of built-in sets, editing and serialization."""
