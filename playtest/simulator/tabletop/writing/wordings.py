"""Questions that are made by an f-string.

Such a question is known by its template, as "buy with {}", so that a bot sees one question and not one for each number.
The values are shown only to the player who is asked, since they may be that player's secrets.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

BLANK = "{}"


@dataclass(frozen=True)
class Wordings:
    templates: Sequence[str] = ()
    plain: frozenset[str] = frozenset()
    """These are the texts that the rules spell out in full."""

    def split(self, text: str) -> tuple[str, Sequence[str]]:
        """Return the template that made a text, and what filled it in. Python gives only the finished text."""
        for template in () if text in self.plain else sorted(self.templates, key=len, reverse=True):
            if found := re.fullmatch("(.*?)".join(map(re.escape, template.split(BLANK))), text, re.DOTALL):
                return template, found.groups()
        return text, ()


def filled_in(template: str, values: Sequence[str]) -> str:
    first, *rest = template.split(BLANK)
    return first + "".join(value + text for value, text in zip(values, rest, strict=True))
