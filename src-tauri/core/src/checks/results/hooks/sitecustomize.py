"""Loads AutoDev's listener for tests, and then the sitecustomize that this one hides."""
import os
import sys

here = os.path.dirname(__file__)
if os.environ.get("AUTODEV_RESULTS") and sys.version_info >= (3, 6):
    import _autodev_results  # noqa: F401

sys.path[:] = [folder for folder in sys.path if folder != here]
own = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError as error:
    sys.modules["sitecustomize"] = own
    if getattr(error, "name", "sitecustomize") != "sitecustomize":
        raise
