"""Fonts for letters that the report's own font lacks, found among the system's by the letters that they hold."""

import contextlib
import functools
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from playtest.reports.output import theme
from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.files.columns import named

OWN_FILES = [Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVuSans{face}.ttf") for face in ("", "-Bold")]
_PLAIN_STYLES = ("Regular", "Book", "Normal", "Roman")


@dataclass(frozen=True)
class Font:
    family: str
    path: str
    letters: frozenset[str]
    """These are the wanted letters that the font holds."""
    plain: bool


@dataclass(frozen=True)
class Fonts:
    borrowed: tuple[Font, ...] = ()
    missing: frozenset[str] = frozenset()
    """No font holds these letters."""

    @property
    def families(self) -> list[str]:
        return [theme.FONT, *(font.family for font in self.borrowed)]


def _held(face: FT2Font, letters: frozenset[str]) -> frozenset[str]:
    return frozenset(letter for letter in letters if face.get_char_index(ord(letter)))


def _system_fonts(letters: frozenset[str]) -> Iterator[Font]:
    # matplotlib's own list is a cache, which misses a font installed in answer to the warning.
    for path in sorted(font_manager.findSystemFonts()):
        with contextlib.suppress(OSError, RuntimeError, ValueError):
            face = FT2Font(path)
            # A last-resort font draws a box for every letter, and a leading dot marks one that macOS keeps to itself.
            private = face.family_name.startswith(".") or "lastresort" in face.family_name.lower().replace(" ", "")
            if face.scalable and not private:
                yield Font(face.family_name, path, _held(face, letters), face.style_name in _PLAIN_STYLES)


@functools.lru_cache(maxsize=32)
def _fonts_for_letters(letters: frozenset[str]) -> Fonts:
    missing = letters - _held(FT2Font(str(OWN_FILES[0])), letters)
    candidates = list(_system_fonts(missing)) if missing else []
    borrowed = []
    while candidates := [font for font in candidates if font.letters & missing]:
        best = max(candidates, key=lambda font: (len(font.letters & missing), font.plain, "Serif" not in font.family))
        candidates.remove(best)
        with contextlib.suppress(OSError, RuntimeError, ValueError):
            font_manager.fontManager.addfont(best.path)
            borrowed.append(best)
            missing -= best.letters
    return Fonts(tuple(borrowed), missing)


def _needs_a_glyph(letter: str) -> bool:
    invisible = unicodedata.category(letter) in ("Cc", "Cf", "Zl", "Zp") or "VARIATION" in unicodedata.name(letter, "")
    return not letter.isascii() and not invisible


def fonts_for(texts: Sequence[str]) -> Fonts:
    return _fonts_for_letters(frozenset(filter(_needs_a_glyph, set("".join(texts)))))


def warn_of_missing_letters(texts: Sequence[str]) -> None:
    if missing := fonts_for(texts).missing:
        words = [word for text in texts for word in re.split(r"""[\s.,:;_'"()=]""", text) if missing.intersection(word)]
        warnings.warn(
            f"no font here that charts can use has the letters of {named(list(dict.fromkeys(words)))}, so they show as"
            " boxes. Install one that does, and draw the charts again.",
            PlaytestWarning,
            stacklevel=1,
        )
