"""Draw accuracy against speed from the tables of results.md: ``python docs/plot.py``."""

from pathlib import Path

from matplotlib import pyplot
from matplotlib.ticker import StrMethodFormatter

from whichsense import METHODS

HERE = Path(__file__).parent


def column(heading: str) -> dict[str, float]:
    """The numbers under a heading, by the names of their rows."""
    for block in (HERE / "results.md").read_text("utf-8").split("\n\n"):
        head, *rows = (
            [c.strip(" `*") for c in line.split("|")[1:-1]] for line in block.split("\n")
        )
        if heading in head:
            cells = {row[0]: row[head.index(heading)] for row in rows[1:] if row}
            return {name: float(cell.replace(",", "")) for name, cell in cells.items() if cell}
    raise LookupError(heading)


def main() -> None:
    accuracy, speed = column("F1 on ALL"), column("Book")
    published, their_speed = column("Published F1"), column("Words a second on a CPU")
    figure, axes = pyplot.subplots(figsize=(8, 4.8), layout="constrained")
    ours = [name for name in accuracy if name in speed and name in METHODS]
    peers = [name for name in accuracy if name in speed and name not in ours]
    for label, names, x, y, style in [
        ("whichsense, measured", ours, speed, accuracy, {"color": "#1f5fbf"}),
        ("others, measured", peers, speed, accuracy, {"color": "#555", "marker": "s"}),
        ("published", their_speed, their_speed, published, {"fc": "white", "ec": "#b3541e"}),
    ]:
        axes.scatter([x[n] for n in names], [y[n] for n in names], label=label, zorder=3, **style)
        for name in names:
            axes.annotate(name, (x[name], y[name]), (5, 3), textcoords="offset points")
    for at, name in enumerate(name for name in published if name not in their_speed):
        label = None if at else "published, speed unknown"
        axes.axhline(published[name], color="#b3541e", linestyle=":", linewidth=1, label=label)
        axes.text(8 * 5**at, published[name], name, va="center", size=8, backgroundcolor="white")
    axes.set(xscale="log", xlim=(2, 2e6), xlabel="Words per CPU second", ylabel="F1 on ALL")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower left", frameon=False)
    figure.savefig(HERE / "accuracy-speed.png", dpi=110)


if __name__ == "__main__":
    main()
