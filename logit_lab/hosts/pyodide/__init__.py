"""The app in a web worker of a static site."""
