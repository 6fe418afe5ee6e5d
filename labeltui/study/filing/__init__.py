"""Having arguments filed under labels: by an LLM, in a probe, or from a file."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
