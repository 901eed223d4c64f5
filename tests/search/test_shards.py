"""The stored index gives what a search of the trees gives, whatever has happened to them."""

import gc
import tracemalloc
from collections import Counter
from random import Random

import pytest

from conversion.edits import SetLemma
from conversion.files.sources import find_sources
from conversion.formats.reading import open_tree_files
from conversion.progress import SILENT
from conversion.query import Column, Index, Search, parse
from tests.boundaries import TEXTS, ask, join, split, stored
from tests.change_sets import applied, proposed_update, undone
from tests.findings.visiting import edit
from tests.toy_treebank import toy_treebank
from tests.treefiles import saved
from tests.trees import tiger_xml, trees
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.derived import RecentlyUsed
from treebrowser.exchange.importing import add_files
from treebrowser.jobs.publishing import clean_up, leftovers
from treebrowser.jobs.queue import in_foreground
from treebrowser.search import shards
from treebrowser.search.results import find


def assert_is_true_of_the_trees(corpus):
    corpus.refresh_from_db()
    results = find(corpus, parse("#t:[T]"), [Column("#t", "lemma")])
    sentences = list(corpus.sentences())
    assert list(results.matches.items()) == [(s.pk, len(s.tree.tokens)) for s in sentences]
    assert results.places == [sentence.place for sentence in sentences]
    assert results.counts == Counter((t.lemma or "--",) for s in sentences for t in s.tree.tokens)


def new_lemmas(sentences, lemma):
    return {s.name: [SetLemma(s.tree.tokens[0].id, lemma)] for s in sentences}


@pytest.fixture
def indexed(monkeypatch):
    """The number of sentences in each shard that is built from here on."""
    sizes, build = [], shards._indexed
    monkeypatch.setattr(shards, "_indexed", lambda keys: sizes.append(len(keys)) or build(keys))
    return sizes


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_SIZE", 8)
    monkeypatch.setattr(shards, "_FEWEST_WORTH_A_SHARD", 3)


def test_after_an_import_a_search_indexes_only_the_sentences_edited_since(make_corpus, indexed):
    corpus = make_corpus(*toy_treebank(600))
    assert_is_true_of_the_trees(corpus)
    assert indexed == []
    applied(corpus, new_lemmas(corpus.sentences()[:400:100], "neu"))
    assert_is_true_of_the_trees(corpus)
    assert indexed == [4]


def test_a_job_indexes_what_it_has_changed(make_corpus, tmp_path, indexed):
    corpus = make_corpus(*(first := toy_treebank(12)))
    newer = tiger_xml(*first[6:], *first[:4]).replace('pos="ART"', 'pos="DET"')
    with in_foreground("Updating", SILENT):
        apply(proposed_update(corpus, saved(tmp_path, newer, "trees.xml")))
    assert indexed == [12]
    assert_is_true_of_the_trees(corpus)
    assert indexed == [12]


def test_it_follows_any_edits_and_does_not_grow_with_them(make_corpus, small_shards):
    corpus, random = make_corpus(*toy_treebank(30)), Random(1)
    for number in range(25):
        some = random.sample(list(corpus.sentences()), random.choice([1, 1, 2, 8, 11]))
        change_set = applied(corpus, new_lemmas(some, f"neu{number}"))
        if number % 4 == 0:
            undone(change_set)
        assert_is_true_of_the_trees(corpus)
    assert sum(len(shard.sentences) for shard in shards._shards(corpus)) <= 2 * 30


def test_it_follows_splits_and_joins(make_corpus, small_shards):
    corpus = make_corpus(*trees(*TEXTS))
    for name, change in [
        ("s2", lambda sentence: split(sentence, 2)),
        ("s3", join),
        ("s5", lambda sentence: split(sentence, 1)),
        ("s3", lambda sentence: ask(sentence, action="undo")),
    ]:
        change(stored(corpus, name))
        assert_is_true_of_the_trees(corpus)


def test_it_follows_a_file_that_is_added_and_taken_back(make_corpus, small_shards, tmp_path):
    corpus = make_corpus(*(sentences := toy_treebank(20))[:10])
    files = open_tree_files(find_sources([saved(tmp_path, tiger_xml(*sentences[10:]), "more.xml")]))
    change_set = add_files(corpus, files, None, SILENT)
    assert_is_true_of_the_trees(corpus)
    undone(change_set)  # one shard now has only removed sentences
    assert_is_true_of_the_trees(corpus)
    assert corpus.sentence_count() == 10


def test_two_searches_may_catch_up_at_once(make_corpus, monkeypatch):
    corpus = make_corpus(*trees(*TEXTS))
    edit(corpus, "s1", SetLemma("s1_1", "alt"))
    build = shards._indexed

    def overtaken(keys):
        built = build(keys)
        monkeypatch.setattr(shards, "_indexed", build)
        edit(corpus, "s1", SetLemma("s1_1", "neu"))
        shards.catch_up(corpus)
        return built

    monkeypatch.setattr(shards, "_indexed", overtaken)
    shards.catch_up(corpus)
    assert corpus.shards.count() == 1
    assert_is_true_of_the_trees(corpus)


def test_the_index_of_another_version_is_made_anew(make_corpus, small_shards):
    corpus = make_corpus(*toy_treebank(20))
    corpus.shards.update(program="0.0.1", document=b"another format")
    assert_is_true_of_the_trees(corpus)
    assert not corpus.shards.filter(program="0.0.1").exists()


def test_the_clean_up_renews_an_index_that_is_far_behind_or_missing(
    make_corpus, monkeypatch, indexed
):
    monkeypatch.setattr("treebrowser.search.clean_up._MOST_REVISIONS_BEHIND", 2)
    corpus = make_corpus(*trees(*TEXTS))
    for lemma, built in ("alt", 0), ("neu", 1):
        edit(corpus, "s1", SetLemma("s1_1", lemma))
        clean_up()
        assert len(indexed) == built
    corpus.shards.update(program="0.0.1")
    clean_up()
    assert (len(indexed), list(leftovers())) == (2, [])
    assert_is_true_of_the_trees(corpus)


def test_memory_is_limited_by_size_and_a_larger_corpus_is_still_searched(
    make_corpus, small_shards, monkeypatch
):
    limit = 3 * Index(toy_treebank(8)).size_in_memory()
    monkeypatch.setattr(shards, "in_memory", memory := RecentlyUsed(limit))
    for size in 80, 4:
        corpus = make_corpus(*toy_treebank(size), name=f"of {size}")
        corpus.shards.all().delete()
        assert_is_true_of_the_trees(corpus)
        assert limit / 2 < memory.size <= limit


def test_an_index_takes_the_memory_that_it_states():
    document = Index(toy_treebank(500)).to_bytes()
    search = Search(parse("#a >* #b & arity(#a,2) & discontinuous(#b)"))
    search.sentences(Index.from_bytes(document))  # NumPy imports some of its parts only now
    tracemalloc.start()
    search.sentences(index := Index.from_bytes(document))
    gc.collect()
    taken, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.8 < taken / index.size_in_memory() < 1.05
