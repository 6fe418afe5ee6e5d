"""One module for each outside format.

pydantic is slow to load, so what seldom needs it names a module as `formats.judge_file`, which
loads it on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
