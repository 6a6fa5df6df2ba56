"""The exact optimum. `optimum.find_optima` is the entry point."""
