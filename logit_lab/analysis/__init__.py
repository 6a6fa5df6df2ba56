"""All computation, with its cache and its limits. Nothing here knows how a result is shown."""
