"""Frozen types for the vocabulary of a study, and errors meant for users.

Defining the types takes time, so what runs before the first frame names them as `model.call.Call`,
which loads a module on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
