"""Commands that are printed for the user to paste."""

import os
import re
import shlex

_PLAIN = re.compile(r"[\w./\\:=+-]+")


def program() -> str:
    """Return the command that starts playtest: the one that a launcher names, or else `playtest`."""
    return os.environ.get("PLAYTEST_PROGRAM") or "playtest"


def windows_word(word: str, *, powershell: bool) -> str:
    """Quote a word for a Windows shell, if it needs quoting.

    Double quotes serve both of Windows' shells, except that PowerShell reads $ and ` inside them.
    """
    if _PLAIN.fullmatch(word):
        return word
    if powershell and re.search('[$`"]', word):
        return "'" + word.replace("'", "''") + "'"
    return '"' + re.sub(r'(\\*)("|$)', lambda end: end[1] * 2 + end[2] * 2, word, count=word.count('"') + 1) + '"'


def command_line(*words: object) -> str:
    texts = [str(word) for word in words]
    if os.name != "nt":
        return f"{program()} {shlex.join(texts)}"
    powershell = "PROMPT" not in os.environ  # which cmd.exe always sets
    return " ".join([program(), *(windows_word(text, powershell=powershell) for text in texts)])
