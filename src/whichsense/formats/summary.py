"""How often each word has each of its senses, over a whole corpus."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from whichsense.choices import Choices
from whichsense.inventory import Inventory, Sense
from whichsense.plaintext import aligned

if TYPE_CHECKING:
    from whichsense.formats.json_lines import JsonLines
    from whichsense.formats.record_writers import RecordWriter

_TEXTS = ("lemma", "pos", "sense", "key", "name", "gloss")
# By the inventory's place in the tagger, and the sense's row in that inventory.
Counts = Counter[tuple[int, int]]


class Summary:
    """Writes through `table`, or else for a terminal of some `width`."""

    def __init__(
        self,
        inventories: Sequence[Inventory],
        table: "RecordWriter | JsonLines | None",
        width: int | None,
    ) -> None:
        self._inventories, self._table, self._width = inventories, table, width

    def render(self, results: Sequence[Choices]) -> Counts:
        counts: Counts = Counter()
        for place, choices in enumerate(results):
            rows, sizes = np.unique(choices.candidates.rows[choices.best], return_counts=True)
            counts.update(
                {(place, r): n for r, n in zip(rows.tolist(), sizes.tolist(), strict=True)}
            )
        return counts

    def write(self, pieces: Iterable[Counts], file: IO[bytes]) -> None:
        counts: Counts = Counter()
        for piece in pieces:
            counts.update(piece)
        rows = self._rows(counts)
        if self._table is None:
            lines = [
                [
                    r["lemma"],
                    str(r["count"]),
                    f"{r['share']:.0%}",
                    r["name"] or r["sense"],
                    r["gloss"] or "",
                ]
                for r in rows
            ]
            header = [["word", "count", "share", "sense", "gloss"]] * bool(lines)
            file.write("".join(aligned(header + lines, self._width)).encode())
            return
        import pyarrow as pa

        fields = dict.fromkeys(_TEXTS, pa.string()) | {"count": pa.int64(), "share": pa.float64()}
        self._table.write_table(pa.Table.from_pylist(rows, pa.schema(fields)), file)

    def _rows(self, counts: Counts) -> list[dict[str, Any]]:
        """The commonest word first, and its commonest sense."""
        senses = [(Sense(self._inventories[at], row), n) for (at, row), n in sorted(counts.items())]
        rows: dict[tuple[str, Sense], dict[str, Any]] = {}
        totals: Counter[str] = Counter()
        # A user's own sense may have a row for each part of speech; the commonest stands for all.
        for s, count in sorted(senses, key=lambda pair: -pair[1]):
            texts = dict(zip(_TEXTS, (s.lemma, s.pos, s.id, s.key, s.name, s.gloss), strict=True))
            rows.setdefault((s.lemma, s), texts | {"count": 0})["count"] += count
            totals[s.lemma] += count
        for row in rows.values():
            row["share"] = round(row["count"] / totals[row["lemma"]], 4)
        return sorted(rows.values(), key=lambda r: (-totals[r["lemma"]], r["lemma"], -r["count"]))
