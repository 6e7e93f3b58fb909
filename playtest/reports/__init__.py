"""From games to estimates, findings, charts and reports. The names below are public; everything else may change."""

from playtest.lazy import lazy_exports

_HOMES = dict.fromkeys(
    ("balance", "calibrate", "compare", "figure", "play", "reprice", "study", "sweep", "tournament"), "api"
)
__all__ = list(_HOMES)
__getattr__ = lazy_exports(__name__, _HOMES)
