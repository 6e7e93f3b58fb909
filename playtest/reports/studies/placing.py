"""Saying where a game stands among those that ship."""

from playtest.reports.measure.yardsticks import Place, Yardstick


def _named(yardstick: Yardstick) -> str:
    return f"{yardstick.title} ({yardstick.kind})"


def place_text(place: Place, more: str, less: str, same: str) -> str:
    """Fill in the templates that apply, as in "longer than {}". Return "" if there was nothing to compare with."""
    if place.below and place.above:
        return f"{more.format(_named(place.below))}, and {less.format(_named(place.above))}"
    if place.alike:
        return same.format(_named(place.alike))
    if place.below or place.above:
        return (more if place.below else less).format("every other one")
    return ""
