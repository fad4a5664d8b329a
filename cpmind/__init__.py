"""Mastermind and the AB game (Bulls and Cows) when up to e answers may be lies.

The public API is what __init__.pyi names. A name loads its module on first use, so that importing
cpmind loads no solver.
"""

import lazy_loader

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
