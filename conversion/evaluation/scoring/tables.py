"""Scores as tables, for the terminal, the page and the downloads."""

from collections.abc import Sequence

from conversion.evaluation.scoring.scores import (
    MEASURES,
    Confusion,
    LabelScore,
    Scores,
    Tally,
    percent,
)
from conversion.evaluation.scoring.significance import SAMPLES, Difference
from conversion.tables import Cell, Table

MOST_CONFUSIONS = 10


def score_tables(scores: Scores) -> dict[str, Table]:
    """Those that have rows, by a name for their files."""

    def figures(tally: Tally) -> list[Cell]:
        return [tally.tokens, *(scores.percent(tally, measure) for measure in MEASURES)]

    header = ["Tokens", *MEASURES.values()]
    overall = {"With punctuation": scores.overall, "Without punctuation": scores.words}
    lengths = scores.by_length.items()
    tables = {
        "scores": Table(
            "Scores", ["Counted", *header], [[n, *figures(t)] for n, t in overall.items()]
        ),
        "lengths": Table(
            "By sentence length",
            ["Length", "Sentences", *header],
            [[name, group.sentences, *figures(group.tally)] for name, group in lengths],
        ),
        "labels": Table(
            "By label",
            ["Label", "Gold", "Predicted", "UAS", "Precision", "Recall", "F1"],
            [[row.label, *label_figures(row).values()] for row in scores.labels],
        ),
        "label_confusions": _confusions("label", scores.label_confusions),
        "tag_confusions": _confusions("tag", scores.tag_confusions),
    }
    return {name: table for name, table in tables.items() if table.rows}


def label_figures(row: LabelScore) -> dict[str, int | float | None]:
    """Precision and recall ask for the right head too, so that recall is the label's LAS."""
    return {
        "gold": row.gold,
        "predicted": row.predicted,
        "uas": percent(row.right_head, row.gold),
        "precision": percent(row.right, row.predicted),
        "recall": percent(row.right, row.gold),
        "f1": percent(2 * row.right, row.gold + row.predicted),
    }


def comparison_table(first: str, second: str, differences: Sequence[Difference]) -> Table:
    rows: list[list[Cell]] = [
        [MEASURES[d.measure], d.first, d.second, d.difference, d.low, d.high, f"{d.p:.4f}"]
        for d in differences
    ]
    header = ["Measure", first, second, "Difference", "95% from", "95% to", "p"]
    return Table(f"Paired bootstrap over sentences, {SAMPLES:,} samples", header, rows)


def _confusions(kind: str, confusions: list[Confusion]) -> Table:
    header = ["Gold", "Predicted", "Tokens"]
    return Table(f"Commonest {kind} confusions", header, confusions[:MOST_CONFUSIONS])
