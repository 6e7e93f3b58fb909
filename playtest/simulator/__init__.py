"""Rules, random streams and the batch runner. The names below are public; everything else may change."""

from playtest.lazy import lazy_exports

_HOMES = {
    "InputError": "errors",
    "PlaytestError": "errors",
    "StrategyError": "errors",
    "load_rules": "model.rule_files",
    "random_below": "engine.streams",
    "random_fraction": "engine.streams",
}
__all__ = list(_HOMES)
__getattr__ = lazy_exports(__name__, _HOMES)
