"""The parts that views are built from: markup, numbers, blocks and controls."""
