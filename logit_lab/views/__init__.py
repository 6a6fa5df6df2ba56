"""The pages. Each is a pure function from settings to blocks; `registry` lists them."""
