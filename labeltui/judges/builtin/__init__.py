"""The built-in judge. It counts words, and needs no key, network or model."""
