"""The Python API. Its public names are those of `labeltui` itself."""
