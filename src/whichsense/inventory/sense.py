"""One sense of an inventory, as users see it."""

from typing import TYPE_CHECKING

from whichsense import markup
from whichsense import pos as parts

if TYPE_CHECKING:
    from whichsense.inventory.lexicon import Inventory


class Sense:
    """A meaning, reached through one of its words.

    `lemma`, `key`, `number`, `count` and `antonyms` belong to that word. Two senses are equal
    when they are the same meaning, whichever words they were reached through.
    """

    __slots__ = ("inventory", "row")

    def __init__(self, inventory: "Inventory", row: int) -> None:
        self.inventory = inventory
        self.row = row

    def __repr__(self) -> str:
        return f"Sense({self.name or self.id!r})"

    def _repr_html_(self) -> str:
        return markup.sense_html(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sense) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[str, str]:
        # Two of a user's words may each have a sense with one label.
        return self.lemma if self.inventory.closed else self.inventory.name, self.id

    def _text(self, column: str) -> str:
        return self.inventory.tables.strings(f"synset.{column}")[self.synset]

    @property
    def synset(self) -> int:
        """The meaning's number in the inventory's tables."""
        return int(self.inventory.tables["row.synset"].item(self.row))

    @property
    def entry(self) -> int:
        """The word's number in the inventory's tables."""
        return int(self.inventory.tables["row.entry"].item(self.row))

    @property
    def id(self) -> str:
        """WordNet's offset and part of speech, or the label of a user's own sense."""
        return self._text("id")

    @property
    def name(self) -> str | None:
        return self._text("name") or None

    @property
    def key(self) -> str | None:
        return self.inventory.tables.strings("row.key")[self.row] or None

    @property
    def ili(self) -> str | None:
        return self._text("ili") or None

    @property
    def supersense(self) -> str | None:
        return self._text("supersense") or None

    @property
    def gloss(self) -> str | None:
        return self._text("gloss") or None

    @property
    def examples(self) -> list[str]:
        return self.inventory.tables.strings("synset.examples").items(self.synset)

    @property
    def lemma(self) -> str:
        return self.inventory.tables.strings("lemma")[self.entry // 4]

    @property
    def pos(self) -> str:
        return parts.LETTERS[self.entry % 4]

    @property
    def number(self) -> int:
        """The sense's place among its word's senses, from 1."""
        return self.inventory.rows(self.entry).index(self.row) + 1

    @property
    def count(self) -> int:
        """How often the word was tagged with this sense in WordNet's corpus."""
        return int(self.inventory.tables["row.count"][self.row])

    @property
    def synonyms(self) -> list[str]:
        """Every word that has this meaning."""
        words = self.inventory.tables.strings("synset.words").items(self.synset)
        return [word.replace("_", " ") for word in words]

    @property
    def relations(self) -> dict[str, list["Sense"]]:
        """Related senses by relation: those of the meaning, and those of this word in it."""
        tables = self.inventory.tables
        names, bounds = tables.strings("relation"), tables["link.bounds"]
        related: dict[str, list[Sense]] = {}
        for link in range(bounds[self.synset], bounds[self.synset + 1]):
            source = tables["link.source_row"][link]
            if source < 0:
                target = self.inventory.synset(tables["link"][link])
            elif source == self.row:
                target = Sense(self.inventory, int(tables["link.target_row"][link]))
            else:
                continue
            related.setdefault(names[tables["link.relation"][link]], []).append(target)
        return related

    def to_dict(self) -> dict[str, object]:
        names = "key name lemma pos number count supersense ili gloss examples synonyms"
        return {"sense": self.id} | {name: getattr(self, name) for name in names.split()}

    def _related(self, *names: str) -> list["Sense"]:
        relations = self.relations
        return [sense for name in names for sense in relations.get(name, ())]

    @property
    def antonyms(self) -> list["Sense"]:
        return self._related("antonym")

    @property
    def hypernyms(self) -> list["Sense"]:
        """What this is a kind or an instance of."""
        return self._related("hypernym", "instance_hypernym")

    @property
    def hyponyms(self) -> list["Sense"]:
        """Its kinds and instances."""
        return self._related("hyponym", "instance_hyponym")

    @property
    def hypernym_path(self) -> list["Sense"]:
        """From this sense up to a root, by each first hypernym."""
        path = [self]
        # WordNet 3.0 has a cycle among its verbs.
        while above := [sense for sense in path[-1].hypernyms if sense not in path]:
            path.append(above[0])
        return path


class Senses(list[Sense]):
    """A list that a notebook shows as a table."""

    def _repr_html_(self) -> str:
        return markup.senses_html(self)
