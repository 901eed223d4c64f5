"""These train real models, on a few sentences."""

import multiprocessing
import os
import tempfile
import time
from functools import partial
from itertools import product

import pytest
from django.core.management import call_command
from msgspec.structs import replace

from conversion.errors import InputError
from conversion.evaluation.baseline import experiment, udpipe
from conversion.evaluation.baseline.lexicon import read_lexicon
from conversion.evaluation.baseline.tables import baseline_tables
from conversion.evaluation.baseline.tasks import run_tasks
from conversion.files.sources import find_sources
from conversion.formats.conll.table import TokenTable
from conversion.progress import SILENT, Notes, Progress
from tests.conll_files import conllx, tokens

TRAINING = [
    f'{who}/NN/2/SB {does}/VVFIN/0/-- "/$(/2/-- {what}/2/MO "/$(/2/--'
    for who, does, what in product(
        ["Bär", "Hund", "Kind", "Vogel"], ["läuft", "singt", "lacht"], ["früh/ADJD", "oft/ADV"]
    )
]
TEST = "Baer/NN/2/SB LACHT/VVFIN/0/-- »/$(/2/-- stets/ADV/2/MO «/$(/2/--"


def parse(sentence):
    forms, tags, heads, labels = zip(*tokens(sentence), strict=True)
    return TokenTable("s1", {"FORM": forms, "XPOS": tags, "HEAD": heads, "DEPREL": labels})


def test_command_trains_parses_and_scores(cli_json, write):
    train, seen = write("train.conll", conllx(*TRAINING * 2)), write("seen", conllx(*TRAINING[:3]))
    other, lexicon = write("other", conllx(TEST)), write("lexicon", "stets\tADV\nBaer\tNN\n")
    sizes = "--folds", 2, "--tagger-iterations", 2, "--parser-iterations", 8
    found = cli_json(
        "baseline", "--train", train, "--test", seen, other, "--lexicon", lexicon, *sizes
    )
    results = {(r["test"], r["lexicon"], r["normalization"]): r for r in found["results"]}
    assert len(results) == 2 * (1 + 4)
    assert results["seen", False, None]["pos"] == results["seen", False, None]["las"] == 100
    assert results["other", True, None]["pos"] > results["other", False, None]["pos"]
    assert results["other", False, "quotes"]["changed"] == 2

    tables = baseline_tables([experiment.Result(**result) for result in found["results"]])
    assert list(tables) == [9, 10, 11, 12, 13]
    assert tables[9].rows[0] == ["seen", 100, 100, 0]
    assert [row[:2] for row in tables[11].rows] == [["other", 1], ["other + lexicon", 1]]


def test_the_parser_learns_from_tags_of_taggers_that_never_saw_the_sentence(monkeypatch):
    training = [replace(parse(s), id=str(number)) for number, s in enumerate(TRAINING)]
    given = []

    def tag(seen, lexicon, iterations, inputs):
        ids = {sentence.id for sentence in seen}
        return [p.with_columns(XPOS=[f"{p.id in ids} {len(seen)}"] * len(p.tags)) for p in inputs]

    monkeypatch.setattr(experiment, "run_tasks", lambda tasks, *_: [task() for task in tasks])
    monkeypatch.setattr(udpipe, "tag", tag)
    monkeypatch.setattr(udpipe, "parse", lambda seen, _, inputs: given.extend(seen) or inputs)
    experiment.run_baseline(training, {"t": [parse(TEST)]}, None, experiment.Settings(4), SILENT)
    assert [(p.id, p.heads) for p in given] == [(p.id, p.heads) for p in training]
    assert {tag for p in given for tag in p.tags} == {"False 18"}


def test_test_sentences_that_were_trained_on_are_counted_unless_short(monkeypatch):
    monkeypatch.setattr(experiment, "run_tasks", lambda tasks, *_: [task() for task in tasks])
    monkeypatch.setattr(udpipe, "tag", lambda *arguments: arguments[-1])
    monkeypatch.setattr(udpipe, "parse", lambda *arguments: arguments[-1])
    short, long, other = map(parse, [TRAINING[0], f"{TRAINING[1]} ./$./2/--", f"{TEST} ./$./2/--"])
    tests = {"a": [short, long], "b": [other]}
    experiment.run_baseline([short, long], tests, None, experiment.Settings(2), told := Notes())
    assert told.notes == [
        "The training data contains 1 of 3 test sentences, which raises the scores."
    ]


@pytest.mark.parametrize(
    ("training", "message"),
    [(TRAINING[:1], "2 folds need as many"), (["a/XY/2/X b/XY/1/X"] * 2, "form a cycle")],
)
def test_unusable_training_data_is_refused(training, message):
    with pytest.raises(InputError, match=message):
        experiment.run_baseline(
            list(map(parse, training)), {}, None, experiment.Settings(2), SILENT
        )


@pytest.mark.parametrize(
    "text",
    [
        "früh\tADJD\nfrüh\tADV\nbald\tOTHER\n",
        "früh ADJD ADV\r\n\r\n",
        "früh\tADJD früh\tADV früh\n",
        "früh\tfrüh\tADJ\tADJD\t_\nfrüh\tfrüh\tADV\tADV\t_\n",
        "früh;ADJD\r\nfrüh;ADV\r\n;\r\n",
        'sep=,\nForm,Tag\n"früh","ADJD, ADV"\n',
        '"\t"\tX\n"\tX\n,\t$,\nfrüh\tADJD|ADV\nselten\tADV\n',
    ],
    ids=["plain", "spaces", "TreeTagger", "UDPipe", "semicolons", "commas", "punctuation"],
)
def test_lexicon_layouts(write, text):
    sources = find_sources([write("lexicon", text.encode("latin-1"))])
    found = read_lexicon(sources, list(map(parse, TRAINING)), [], None, SILENT)
    assert found == [("früh", "ADJD"), ("früh", "ADV")]


def test_a_lexicon_of_another_tag_set_is_refused(write):
    with pytest.raises(InputError, match="lexicon: no line of the lexicon"):
        read_lexicon(
            find_sources([write("lexicon", "Hund\tSUB\n")]), [parse(TEST)], [], None, SILENT
        )


def test_without_udpipe_the_message_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setattr(udpipe, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match="2"):
        call_command("baseline", "--train", "a", "--test", "b")
    assert "pip install ufal.udpipe" in capsys.readouterr().err


def test_cancelling_ends_the_training():
    class Cancelling(Progress):
        def advance(self, units=1):
            raise KeyboardInterrupt

    before = set(multiprocessing.active_children())
    with pytest.raises(KeyboardInterrupt):
        run_tasks([partial(time.sleep, 600)], 1, "", Cancelling())
    assert set(multiprocessing.active_children()) <= before


def test_training_has_no_file_that_a_kill_would_leave_behind(tmp_path, monkeypatch):
    class Watching(Progress):
        def advance(self, units=1):
            assert not list(tmp_path.iterdir())

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    task = partial(udpipe.tag, list(map(parse, TRAINING)), [("stets", "ADV")], 1, [parse(TEST)])
    ((tagged,),) = run_tasks([task], 1, "", Watching())
    assert tagged.tags[3] == "ADV"


def test_a_crash_in_training_is_reported():
    with pytest.raises(RuntimeError, match="stopped without a result"):
        run_tasks([partial(os._exit, 1)], 1, "", SILENT)
