"""Every setting, and its forms in links and scene files."""
