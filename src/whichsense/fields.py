"""The names of a record's fields."""

# Those that describe the sense, each with the attribute of `Sense` that it holds.
OF_SENSE = {
    name: "id" if name == "sense" else name
    for name in ("lemma", "pos", "sense", "key", "name", "supersense", "gloss")
}
_OTHERS = "doc start end word confidence fallback context alternatives group source"


def kept_name(name: str) -> str:
    """What a user's column is called in a record: ``input_word`` for one called ``word``."""
    return f"input_{name}" if name.casefold() in (*OF_SENSE, *_OTHERS.split()) else name
