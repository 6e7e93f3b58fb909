"""The bots, and how one is found, loaded and tuned. The names below are public; everything else may change."""

from playtest.lazy import lazy_exports

_HOMES = {"Roster": "roster", "Strategy": "roster", "Weight": "roster", "any_choice": "choosing"}
__all__ = list(_HOMES)
__getattr__ = lazy_exports(__name__, _HOMES)
