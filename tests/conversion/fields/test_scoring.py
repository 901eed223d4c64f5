import subprocess
import sys
from random import Random

import pytest

from conversion.fields.files import predictions
from conversion.fields.scoring import WORST, score
from conversion.fields.spans import bracketed
from tests.fields import corpus, fielded, topf


def garbled(sentences):
    random = Random(1)
    others = [(), ("MF",), ("NF", "MF"), ("NF", "NF"), ("LV",)]
    return [
        s.with_paths([random.choice(others) if random.random() < 0.2 else p for p in s.paths])
        for s in sentences
    ]


def test_counts_with_and_without_punctuation():
    gold = fielded("[VF Er/PPER ] [LK weiß/VVFIN ] ,/$, [NF [LK wer/PWS ] [RK kommt/VVFIN ] ]")
    comma = fielded("[VF Er/PPER ] [LK weiß/VVFIN ] [NF ,/$, [LK wer/PWS ] [RK kommt/VVFIN ] ]")
    flat = fielded("[VF Er/PPER ] [LK weiß/VVFIN ] ,/$, [MF wer/PWS ] [RK kommt/VVFIN ]")
    report = score([gold, gold], [comma.paths, flat.paths])
    without, counted = report.without_punctuation, report.with_punctuation
    assert (without.overall.gold, without.overall.predicted, without.overall.correct) == (10, 9, 8)
    assert (without.overall.recall, without.fields["LK"].recall) == (80, 75)
    assert (without.exact_match, counted.exact_match, counted.overall.correct) == (50, 0, 7)
    assert [mistake.predicted for mistake in report.worst] == [flat.paths]


@pytest.mark.parametrize(
    ("cells", "fields"),
    [
        ("B-MF B-RK B-RK I-RK", "[MF a] [RK b] [RK c d]"),
        ("B-RK B-RK B-RK B-RK", "[RK a] [RK b] [RK c] [RK d]"),
        ("B-NF|B-RK I-NF|B-RK B-NF|B-RK I-NF|I-RK", "[NF [RK a] [RK b]] [NF [RK c d]]"),
        ("MF-B RK-S RK-B RK-E", "[MF a] [RK b] [RK c d]"),
    ],
)
def test_bio_prefixes_keep_neighbouring_fields_of_one_label_apart(cells, fields):
    gold = fielded("a/XY b/XY c/XY d/XY").with_columns(TopF=cells.split())
    assert score([gold], predictions([gold], [gold])).without_punctuation.overall.f1 == 100
    report = score([gold], [gold.paths])
    assert report.without_punctuation.overall.gold == fields.count("[")
    assert bracketed(gold.forms, report.worst[0].gold) == fields


def test_the_worst_come_first():
    gold = corpus(120)
    scores = [mistake.f1 for mistake in score(gold, [s.paths for s in garbled(gold)]).worst]
    assert len(scores) == WORST
    assert scores == sorted(scores)


def test_the_figures_agree_with_an_independent_scorer(shared, cli, tmp_path):
    gold = corpus(150)
    files = [tmp_path / "gold.conllup", tmp_path / "system.conllup"]
    for file, sentences in zip(files, [gold, garbled(gold)], strict=True):
        file.write_text(topf(*sentences), encoding="utf-8")
    script = shared.parent / "tools" / "score_fields.py"
    theirs = subprocess.check_output([sys.executable, script, *files], text=True).splitlines()[1:]
    ours = cli("fields", "score", *files).stdout.split("\n\n")[1].splitlines()[2:-1]
    assert len(ours) == 9
    assert sorted(map(str.split, ours)) == sorted(x.split() for x in theirs if "no-FRAG" not in x)
