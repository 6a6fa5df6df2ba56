"""From results to plots: a static Plotly figure, and layers for the player to paint."""
