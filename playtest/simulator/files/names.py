"""Whether a text can name a file. Windows allows the least, and a game's files may be sent there."""

from pathlib import PureWindowsPath


def objection_to(name: str) -> str | None:
    import pathvalidate

    try:
        pathvalidate.validate_filename(name, platform="windows")
    except pathvalidate.ValidationError as error:
        return f"Windows does not allow the name {name!r} ({error.reason.description})"
    return None


def windows_objection(path: str) -> str | None:
    parsed = PureWindowsPath(path)
    names = [name for name in parsed.parts[bool(parsed.anchor) :] if name != ".."]
    return next(filter(None, map(objection_to, names)), None)
