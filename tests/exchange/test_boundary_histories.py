"""Random histories of edits, splits, joins, undoing and new versions."""

import io
from contextlib import suppress
from itertools import count
from random import Random

import pytest
from msgspec.structs import replace

from conversion.corrections.files import read_corrections_at
from conversion.corrections.run import CorrectionRun
from conversion.edits import EditRefusedError
from conversion.files.sources import find_sources
from conversion.formats import TREE_WRITERS
from conversion.formats.reading import (
    numbered_records,
    open_tree_files,
    read_record,
    read_sentences,
)
from conversion.formats.writing import write_sentences, write_trees
from conversion.pipeline import corrected
from conversion.progress import SILENT
from tests.boundaries import ask, correct, join, split
from tests.change_sets import proposed_update, undone
from tests.exchange.versions import state_of, trees
from tests.random_edits import random_action, randomly_edited
from tests.treefiles import saved
from tests.trees import tree
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.exchange.conflicts import choices, settle
from treebrowser.operations.verifying.corpus import faults_of

SHAPE = (
    "[S {}/NE/SB {}/VVFIN/HD [VP/OC [AP/MO {}/ADV/MO {}/ADJD/HD ] 1:{}/VVPP/HD ]"
    " [PP/MO {}/APPR/AC {}/NN/NK ] ] ./$."
)


class Story:
    def __init__(self, seed, folder, make_corpus, owner, exported):
        self.random, self.folder, self.owner = Random(seed), folder, owner
        self.make_corpus, self.exported, self.numbers = make_corpus, exported, count(1)
        self.format = [*TREE_WRITERS][seed % len(TREE_WRITERS)]
        self.source = self.written([self.new_sentence(f"s{n}") for n in range(1, 5)])
        self.corpus = make_corpus(self.source)

    def new_sentence(self, name):
        words = ("".join(self.random.choices("abcdefghik", k=5)) for _ in range(7))
        return tree(SHAPE.format(*words), name)

    def written(self, sentences):
        write_sentences(sentences, self.format, "test", out := io.BytesIO())
        return self.saved(out.getvalue())

    def saved(self, content, name="trees"):
        return saved(self.folder, content, f"{next(self.numbers)}/{name}")

    def some(self):
        return self.random.choice(self.corpus.sentences())

    def words(self):
        return " ".join(sentence.text for sentence in self.corpus.sentences())

    def edit(self):
        sentence = self.some()
        ask(sentence, *random_action(self.random, sentence.tree))

    def recut(self):
        sentence, words = self.some(), self.words()
        if self.random.random() < 0.55:
            split(sentence, self.random.randrange(len(sentence.tree.tokens)))
        else:
            join(sentence)
        assert self.words() == words
        ids = {node.id for node in sentence.tree.nodes()}
        now = self.corpus.sentences().get(pk=sentence.pk).tree
        assert all(t.id in ids for t in now.tokens[: len(sentence.tree.tokens)])
        assert all(n.id.startswith(f"{t.id}_") for t in trees(self.corpus) for n in t.nodes())

    def go_back(self):
        sentence = self.some()
        for action in self.random.choice([["undo"], ["undo", "undo"], ["undo", "redo"], ["redo"]]):
            if (sentence := self.corpus.sentences().filter(pk=sentence.pk).first()) is not None:
                ask(sentence, action=action)
            else:
                break

    def restore(self):
        sentence = self.some()
        ask(sentence, action="restore", target=self.random.randint(0, sentence.version))

    def update(self):
        """Upstream edits its own sentences, or has taken over all that we did."""
        if self.random.random() < 0.25:
            source = self.saved(self.exported(self.corpus, self.format))
        else:
            sentences = list(read_sentences([self.source]))
            at = self.random.randrange(len(sentences))
            sentences[at] = randomly_edited(self.random, sentences[at], most=2)
            name = f"s{max(int(each.id[1:]) for each in sentences) + 1}"
            sentences.insert(self.random.randint(0, len(sentences)), self.new_sentence(name))
            source = self.written(sentences)
        before = state_of(self.corpus)
        apply(change_set := proposed_update(self.corpus, source))
        if self.random.random() < 0.3:
            undone(change_set)
            assert state_of(self.corpus) == before
            return
        self.source = source
        while sentence := self.corpus.sentences().filter(conflicts_document__isnull=False).first():
            side = "upstream" if sentence.kept else next(iter(choices(sentence.conflicts[0])))
            settle(self.corpus, sentence.pk, 0, side, sentence.revision, self.owner)

    def check(self):
        self.corpus.refresh_from_db()
        assert list(faults_of(self.corpus)) == []
        path = self.saved(self.exported(self.corpus, "corrections"), "ours.pl")
        run = CorrectionRun(read_corrections_at([path]), self.corpus.rules)
        files = open_tree_files(find_sources([self.source]))
        entries = list(corrected(numbered_records(files, SILENT, ""), run))
        assert (run.problems(), run.absent_facts()) == ([], 0)
        assert same([e.edited or read_record(e.record) for e in entries], trees(self.corpus))
        write_trees(files, entries, self.format, "test", out := io.BytesIO())
        for content in out.getvalue(), self.exported(self.corpus, self.format):
            written = list(read_sentences([self.saved(content)]))
            assert [each.text for each in written] == [s.text for s in self.corpus.sentences()]
            assert self.format != "tigerxml" or same(written, trees(self.corpus))
        return path

    def check_on_a_fresh_import(self):
        path, fresh = self.check(), self.make_corpus(self.source, name="fresh")
        imported = state_of(fresh)
        change_set, run = correct(fresh, path)
        assert run.problems() == []
        assert same(trees(fresh), trees(self.corpus))
        assert list(faults_of(fresh)) == []
        again, run = correct(fresh, path)
        assert (again.proposals.count(), run.problems()) == (0, [])
        undone(change_set)
        assert state_of(fresh) == imported


def same(ours, theirs):
    """A phrase that was made again is listed in another place, and files fill in a lemma."""

    def plain(tree):
        tokens = [replace(token, lemma=token.lemma or "--") for token in tree.tokens]
        return replace(tree, tokens=tokens, phrases=sorted(tree.phrases, key=lambda p: p.id))

    return [*map(plain, ours)] == [*map(plain, theirs)]


@pytest.mark.parametrize("seed", range(3))
def test_the_original_and_the_corrections_give_the_present_corpus(
    seed, tmp_path, make_corpus, owner, exported
):
    story = Story(seed, tmp_path, make_corpus, owner, exported)
    weights = {story.edit: 8, story.recut: 7, story.go_back: 4, story.restore: 1, story.update: 1}
    for number, act in enumerate(story.random.choices([*weights], [*weights.values()], k=40)):
        with suppress(EditRefusedError):
            act()
        if number % 8 == 0:
            story.check()
    story.check_on_a_fresh_import()
