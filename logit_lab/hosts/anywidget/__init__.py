"""The app in a notebook's cell."""
