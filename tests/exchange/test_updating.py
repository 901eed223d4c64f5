"""A new upstream version: sentences keep their identity, and repairs carry over."""

import io
import zipfile
from random import Random

import pytest

from conversion.edits import SetLemma, SetPos
from conversion.errors import InputError
from conversion.formats.reading import read_sentences
from conversion.progress import Progress
from tests.change_sets import effects, press, proposed_update, undone
from tests.exchange.versions import (
    NEW,
    counts,
    names,
    plain,
    repaired,
    sentence,
    state_of,
    trees,
)
from tests.treefiles import EXPORT, XML, saved
from tests.trees import tiger_xml, tree
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.models import PLACES_APART
from treebrowser.corpora.worklist import Worklist
from treebrowser.exchange.update.layout import spaced
from treebrowser.jobs.queue import in_foreground
from treebrowser.operations.verifying.corpus import faults_of
from treebrowser.review.assigning import assign_one
from treebrowser.review.decisions import Kind, decide

WORDS = ["Anna lacht", "Bert weint", "Carla singt", "Dora tanzt"]


def brackets(*texts):
    return "".join("(S (NE-SB {}) (VVFIN-HD {}))\n".format(*text.split()) for text in texts)


def numbered_xml(*texts):
    pattern = "[S {}/NE/SB {}/VVFIN/HD ]"
    return tiger_xml(*(tree(pattern.format(*t.split()), f"s{n}") for n, t in enumerate(texts, 1)))


def test_each_sentence_meets_its_fate_and_no_repair_is_lost(corpus, update, exported, tmp_path):
    assert effects(update(corpus, trees=NEW)) == {
        "added": ["s9"], "changed": ["s1"], "merged": ["s2"], "conflict": ["s3", "s4"],
        "removed": ["s5"],
    }  # fmt: skip
    expected = [
        sentence(9),
        sentence(1, "Er"),
        repaired(2, "Es"),
        repaired(3),
        repaired(4),
        sentence(6),
    ]
    assert trees(corpus) == expected
    assert list(read_sentences([saved(tmp_path, exported(corpus, "tigerxml"))])) == expected
    assert (corpus.sentence_count(), corpus.failing_count()) == (6, 3)
    assert counts(corpus) == {"change function label": 3}


@pytest.mark.parametrize(("write", "name"), [(brackets, "t.ptb"), (numbered_xml, "t.xml")])
def test_all_that_people_did_stays_with_a_renumbered_sentence(
    make_corpus, repair, exported, owner, tmp_path, write, name
):
    corpus = make_corpus(saved(tmp_path, write(*WORDS), name))
    repair(corpus, "s3", SetLemma("s3_2", "singen"))
    _, bad, good, assigned = corpus.sentences()
    decide(bad, 0, Kind.SET_ASIDE, owner, "Unreadable")
    decide(good, 1, Kind.APPROVE, owner, "")
    decide(good, 1, Kind.NOTE, owner, "A fine one")
    assign_one(assigned, None, owner, owner)
    apply(update := proposed_update(corpus, saved(tmp_path, write("Emil ruft", *WORDS), name)))

    assert effects(update) == {"added": ["s1"], "renumbered": ["s2", "s3", "s4", "s5"]}
    assert [(s.text, s.aside_reason, s.verdict, s.assignee) for s in corpus.sentences()] == [
        ("Emil ruft", "", "", None),
        ("Anna lacht", "", "", None),
        ("Bert weint", "Unreadable", "", None),
        ("Carla singt", "", "approved", None),
        ("Dora tanzt", "", "", owner),
    ]
    assert corpus.notes.get(kind="note").sentence.name == "s4"
    assert b"Bert" not in exported(corpus, "conllx")
    assert b"correct_lemma(4,2," in exported(corpus, "corrections")
    assert list(faults_of(corpus)) == []


def test_lists_follow_the_text_and_not_the_keys(corpus, update, owner):
    update(corpus, trees=NEW)
    failing = Worklist(corpus, owner, {"status": "failing"})
    assert [s.name for s in failing.page("")[0]] == ["s9", "s1", "s6"]
    first, second, _ = failing.keys()
    assert (failing.parts[0].position(second), failing.parts[0].before(second)) == (2, first)


def test_a_new_file_does_not_claim_a_sentence_that_it_shares_by_chance(make_corpus, tmp_path):
    corpus = make_corpus(*(saved(tmp_path, brackets(*WORDS[n::2]), f"{n}.ptb") for n in (0, 1)))
    more = saved(tmp_path, brackets("Emil ruft", "Fritz pfeift", "Bert weint"), "more.ptb")
    assert effects(proposed_update(corpus, tmp_path / "0.ptb", more)) == {"added": [None] * 3}


class TestAnotherCorpus:
    OTHER = numbered_xml("Hunde bellen", "Katzen schnurren", "Vögel zwitschern", "Fische schweigen")

    def test_the_command_refuses_it_unless_forced(self, cli, tmp_path):
        cli("import", saved(tmp_path, numbered_xml(*WORDS), "t.xml"), "--corpus", "c")
        refused = cli("update", "c", saved(tmp_path, self.OTHER, "t.xml"))
        assert (refused.returncode, "seems to be another corpus" in refused.stderr) == (2, True)
        assert "Anna" in cli("export", "c").stdout
        assert "added: 4; removed: 4" in cli("update", "c", "t.xml", "--force").stderr

    def test_one_foreign_file_among_genuine_ones_is_named(self, cli, tmp_path):
        def file(name, *words):
            return saved(tmp_path, brackets(*(f"{a} {b}" for a in words for b in words)), name)

        large = file("large.ptb", "Haus", "Garten", "Weg", "Zaun")
        cli("import", large, file("small.ptb", "rot", "blau", "gelb"), "--corpus", "c")
        refused = cli("update", "c", large, file("small.ptb", "eins", "zwei", "vier"))
        assert refused.returncode == 2
        assert "no new version of small.ptb: 9 of the 9 sentences would go" in refused.stderr

    def test_the_page_refuses_it_unless_the_user_insists_and_it_can_be_undone(
        self, make_corpus, upload, owner_client, exported, tmp_path
    ):
        corpus = make_corpus(saved(tmp_path, before := numbered_xml(*WORDS), "t.xml"))
        url = upload(corpus, "update", self.OTHER, "t.xml").result["url"]
        assert "seems to be another corpus" in owner_client.get(url).text
        press(owner_client, url)
        assert exported(corpus, "tigerxml").decode() == before
        press(owner_client, url, force="on")
        assert exported(corpus, "tigerxml").decode() == self.OTHER
        press(owner_client, owner_client.post(f"{url}undo/").url)
        assert exported(corpus, "tigerxml").decode() == before


def test_writing_out_blank_lemmas_is_no_change(corpus, update, repair, owner):
    repair(corpus, "s2", SetLemma("s2_1", "sie"))
    decide(corpus.sentences().get(name="s2"), 2, Kind.APPROVE, owner, "")
    update(corpus, trees=plain(*range(1, 7)).replace(" pos=", ' lemma="--" pos='))
    stored = corpus.sentences().get(name="s2")
    assert [token.lemma for token in stored.tree.tokens] == ["sie", "--", "--", "--"]
    assert (stored.conflicts, stored.verdict) == ([], "approved")


def test_a_kept_sentence_of_another_format_may_open_the_file(
    make_corpus, update, exported, repair, tmp_path
):
    corpus = make_corpus(saved(tmp_path, EXPORT, "trees.xml"))
    repair(corpus, "s1", SetPos("s1_2", "NE"))
    head = '<head><annotation><feature name="word" domain="T"/></annotation></head><body>'
    update(corpus, trees=plain(7).replace("<body>", head))
    written = read_sentences([saved(tmp_path, exported(corpus, "tigerxml"))])
    assert [each.id for each in written] == ["s1", "s7"]


def test_what_upstream_changed_beside_the_trees_is_taken_too(
    make_corpus, update, exported, tmp_path
):
    corpus = make_corpus(saved(tmp_path, XML))
    new = XML.replace("Sample", "Second").replace("Sleeper", "Dozer") + "<!-- end -->"
    assert effects(update(corpus, other_name=new)) == {}
    assert (exported(corpus, "tigerxml").decode(), corpus.actions.count()) == (new, 0)


def test_the_new_version_may_be_in_another_format(make_corpus, update, exported, repair, tmp_path):
    corpus = make_corpus(saved(tmp_path, XML))
    repair(corpus, "s1", SetPos("s1_2", "NE"))
    assert effects(update(corpus, trees=EXPORT.replace("Kätzin\tNN", "Kätzin\tFM")))[
        "conflict"
    ] == ["s1"]
    for to in ("export", "tigerxml"):
        first, _ = read_sentences([saved(tmp_path, exported(corpus, to))])
        assert first.tokens[1].tag == "NE"


@pytest.mark.django_db(transaction=True)
def test_an_update_that_fails_leaves_all_as_it_was(corpus, update):
    class Failing(Progress):
        def start(self, step, total=None):
            self.step = step

        def advance(self, units=1):
            if self.step == "Comparing":
                raise OSError

    before = state_of(corpus)
    with pytest.raises(OSError), in_foreground("Updating", Failing()) as progress:  # noqa: PT011
        update(corpus, progress, trees=NEW, more=plain(20))
    with pytest.raises(InputError, match="malformed XML"):
        update(corpus, trees=NEW.replace('"Es"', '"E<"'))
    assert (state_of(corpus), corpus.all_files.count()) == (before, 1)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"b": plain(5, 4)}, {"a.xml": "123", "b.xml": "54"}),
        ({"a": plain(1, 2, 3, 4), "b": plain(5, 6)}, {"a.xml": "1234", "b.xml": "56"}),
        ({"a": plain(4, 1, 2, 3)}, {"a.xml": "123", "b.xml": "456"}),
        ({"all": plain(1, 2, 3, 4, 6)}, {"all.xml": "12346"}),
        ({"patch": plain(2, 7)}, {"a.xml": "123", "b.xml": "456", "patch.xml": "7"}),
        ({"patch": plain(2)}, {"a.xml": "123", "b.xml": "456"}),
    ],
)
def test_only_files_that_are_replaced_lose_sentences(
    make_corpus, update, exported, tmp_path, given, expected
):
    corpus = make_corpus(
        saved(tmp_path, plain(1, 2, 3), "a.xml"), saved(tmp_path, plain(4, 5, 6), "b.xml")
    )
    before = state_of(corpus)
    change_set = update(corpus, **given)
    assert names(corpus) == {file: [f"s{n}" for n in numbers] for file, numbers in expected.items()}
    with zipfile.ZipFile(io.BytesIO(exported(corpus, "tigerxml", per_file=True))) as archive:
        archive.extractall(tmp_path / "out")
    assert sorted(s.id for s in read_sentences([tmp_path / "out"])) == sorted(
        t.id for t in trees(corpus)
    )
    undone(change_set)
    assert state_of(corpus) == before


def test_a_file_may_turn_into_a_main_file_with_a_subcorpus(corpus, update, exported, tmp_path):
    main = '<corpus><body><subcorpus external="file:part.xml"/></body></corpus>'
    update(corpus, trees=main, part=plain(1, 2, 3))
    with zipfile.ZipFile(io.BytesIO(exported(corpus, "tigerxml", per_file=True))) as archive:
        assert archive.read("trees.xml").decode() == main
        part = saved(tmp_path, archive.read("part.xml"))
    assert [s.id for s in read_sentences([part])] == ["s1", "s2", "s3", "s4"]


def test_ids_that_repeat_across_files_go_by_the_files_name(make_corpus, update, tmp_path):
    corpus = make_corpus(*(saved(tmp_path, plain(1, 2), name) for name in ("a.xml", "b.xml")))
    with pytest.raises(InputError, match=r"s1 is in a\.xml and in b\.xml"):
        update(corpus, c=plain(1, 2))
    update(corpus, b=tiger_xml(sentence(1, "Er"), sentence(2)))
    assert [tree.tokens[0].form for tree in trees(corpus)] == ["Sie", "Sie", "Er", "Sie"]


def test_any_series_of_updates_ends_as_the_last_file_and_undoes_to_the_first(
    make_corpus, update, exported
):
    corpus, random = make_corpus(*map(sentence, range(12))), Random(0)
    states = []
    for _ in range(8):
        numbers = random.choices(range(14), k=12)
        text = tiger_xml(*(sentence(n, random.choice(["Sie", "Er"])) for n in numbers))
        states.append((state_of(corpus), update(corpus, trees=text)))
        assert exported(corpus, "tigerxml").decode() == text
    for before, change_set in reversed(states):
        undone(change_set)
        assert state_of(corpus) == before


def test_lists_follow_the_new_order_of_sentences(make_corpus, update, owner):
    gaps = [tree(f"[S {word}/PPER/SB auch/ADV/MO ]", word) for word in ("ich", "du", "er")]
    corpus = make_corpus(*gaps, sentence(1), sentence(2, "Es"))
    update(corpus, trees=tiger_xml(sentence(2, "Es"), sentence(1), *reversed(gaps)))
    for status, expected in {"elliptical": ["er", "du", "ich"], "failing": ["s2", "s1"]}.items():
        listed, _ = Worklist(corpus, owner, {"status": status}).page("")
        assert [each.name for each in listed] == expected


def test_places_ascend_and_few_sentences_move():
    random = Random(1)
    places = spaced([None] * 20)
    for _ in range(300):
        former = [*places]
        former.insert(random.choice([0, 3, random.randrange(21)]), None)
        places = spaced(former)
        assert places[0] > 0
        assert places == sorted(set(places))
        moved = sum(old != new for old, new in zip(former, places, strict=True))
        assert moved == 1 or places[0] == PLACES_APART, "only when no room is left"
        del places[-1]
    assert spaced([30, 10, 20, 40]) == [5, 10, 20, 40]


def test_the_command(cli, tmp_path):
    cli("import", saved(tmp_path, plain(1, 2, 3)), "--corpus", "c")
    cli("correct", "c", saved(tmp_path, "correct_edge_label(3,4,hd).", "f.pl"))
    path = saved(tmp_path, NEW)
    dry, real = cli("update", "c", path, "--dry-run"), cli("update", "c", path)
    assert [line.split("\t")[:2] for line in dry.stdout.splitlines()] == [
        ["s9", "added"], ["s1", "changed"], ["s2", "changed"], ["s3", "in conflict"],
        ["s6", "added"],
    ]  # fmt: skip
    assert real.returncode == 0
    assert "In conflict: 1; repairs carried over: 0; changed: 2; added: 2" in real.stderr


def test_the_command_stores_nothing_where_nothing_is_new(make_corpus, installation, tmp_path):
    paths = [saved(tmp_path, plain(n), f"{n}.xml") for n in (1, 2)]
    corpus = make_corpus(*paths)
    assert (
        "unchanged: 1. Files not replaced: 1."
        in installation.run("update", "test", paths[0]).stderr
    )
    assert not corpus.change_sets.exists()
