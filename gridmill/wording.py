"""Text for people to read, wherever it is shown."""


def plain(text: object) -> str:
    """Spell out what a terminal would act on, such as an escape or a line break in a name."""
    text = str(text)
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def place(file: str | None, line: int | None) -> str:
    """Say where a row stands in its dataset."""
    return f"{file} line {line}" if file else f"line {line}"
