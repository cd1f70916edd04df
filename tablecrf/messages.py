"""What the messages of every stage share."""


def counted(number: int, noun: str) -> str:
    """A number with its noun: `1 table`, `1,200 tables`."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"
