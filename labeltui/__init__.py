"""Review the labels of comment clusters, and the LLM judges that check them.

`check`, `diff` and `open_study` do what the commands do. Each is loaded when first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
