"""Speed, as ratios measured side by side. `make bench` prints them; `ONLY=frames` picks a part."""
