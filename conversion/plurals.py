"""Numbers with their nouns, for messages and pages."""


def counted(number: int, noun: str) -> str:
    """1200 and "sentence" give "1,200 sentences". Name any other plural: "match,matches"."""
    singular, _, plural = noun.partition(",")
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
