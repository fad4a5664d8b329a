"""The web page: a small JSON service over the library, and the static files that use it."""
