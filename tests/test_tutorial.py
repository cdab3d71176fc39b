"""Runs the tutorial, and checks what its text says of the results."""

import ast
import json
from pathlib import Path

import pytest

import whichsense as ws

NOTEBOOK = json.loads((Path(__file__).parents[1] / "docs" / "tutorial.ipynb").read_bytes())
CELLS = [cell for cell in NOTEBOOK["cells"] if cell["cell_type"] == "code"]
RIVER, FIRM = "bank.n.01", "depository_financial_institution.n.01"


@pytest.fixture(scope="module")
def names():
    """What the cells define. `shown` has the value of each that ends in an expression."""
    names = {"shown": []}
    for cell in CELLS:
        tree = ast.parse("".join(cell["source"]))
        last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, cell["id"], "exec"), names)
        if last:
            names["shown"].append(eval(ast.unparse(last), names))
    return names


def test_it_is_stored_without_outputs():
    assert not any(cell["outputs"] or cell["execution_count"] for cell in CELLS)


def test_senses_choices_and_explanations_show_as_html(names):
    kinds = ws.Sense, ws.Choice, ws.Explanation
    ours = [v for v in names["shown"] if isinstance(v[0] if isinstance(v, list) else v, kinds)]
    assert len(ours) == 9
    assert all(value._repr_html_().startswith("<div") for value in ours)


def test_lesk_does_what_the_text_says(names):
    assert names["textbook"].explain().reasons[0].score == 2
    assert (names["empty"].fallback, names["empty"].sense.name) == (True, RIVER)
    assert list(names["reworded"].values()) == [FIRM, RIVER, FIRM]
    assert names["paired"].sense.name == "mouth.n.04"
    assert names["rescued"].sense.name == FIRM
    assert "mortgage" in names["rescued"].explain().reasons[0].words


def test_the_learners_beat_chance(names):
    assert list(names["right"]) == ["dictionary", "supervised", "bootstrapped", "induced"]
    assert min(list(names["right"].values())[1:]) >= 6
