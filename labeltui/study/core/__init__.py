"""An open study, and what every activity needs from it: arms, raters, rubrics, verdicts."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
