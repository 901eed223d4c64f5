import pickle
from dataclasses import replace
from itertools import islice
from random import Random
from unittest.mock import Mock

import pytest

from conversion.errors import InputError
from conversion.fields.parsers import modelfile, parser, pretrained
from conversion.fields.parsers.reranking import rerank
from conversion.fields.parsers.settings import BEST, Settings
from conversion.fields.scoring import score, score_best
from conversion.learning import lexicon
from conversion.progress import SILENT
from tests.fields import corpus, fielded

UNSEEN = corpus(60, seed=1)


@pytest.fixture(params=["crf", "pcfg"])
def trained(request, models):
    return modelfile.load(models[request.param], "model")


def f1(trained, sentences=UNSEEN, **options):
    blank = [sentence.with_paths([()] * len(sentence.forms)) for sentence in sentences]
    return score(sentences, list(trained.parse(blank, **options))).without_punctuation.overall.f1


def test_it_finds_the_fields_of_unseen_sentences(trained):
    assert f1(trained) > 98


@pytest.mark.parametrize("learning", [True, False])
def test_its_own_tags_ignore_the_given_ones_and_cope_with_unknown_words(
    trained, learning, monkeypatch
):
    monkeypatch.setattr(parser, "is_installed", lambda: learning)

    def disguised(sentence):
        forms = [form.replace("Katze", "Tasche") for form in sentence.forms]
        return sentence.with_columns(
            FORM=forms, XPOS=[t if t[0] == "$" else "NN" for t in sentence.tags]
        )

    sentences = list(map(disguised, UNSEEN))
    assert f1(trained, sentences, own_tags=True) > 95
    assert f1(trained, sentences) < 80


def test_a_tagger_over_the_encoder_learns_the_tags_of_the_training_set():
    def retagged(sentence):
        return sentence.with_columns(XPOS=[tag.replace("NN", "NE") for tag in sentence.tags])

    settings = Settings("pcfg", rounds=0, encoder=True)
    stored = modelfile.dump(parser.train(list(map(retagged, corpus(60))), settings))
    tagger = pretrained.PretrainedTagger(modelfile.load(stored, "model").tagger, SILENT)
    guessed = tagger.guesses(UNSEEN)
    right = [tag for sentence in UNSEEN for tag in retagged(sentence).tags]
    assert sum(map(str.__eq__, guessed, right)) > 0.95 * len(right)


def test_splitting_improves_the_grammar(models):
    unsplit = parser.train(corpus(200), Settings("pcfg", rounds=0))
    split = modelfile.load(models["pcfg"], "model")
    assert f1(unsplit) < f1(split)
    assert (
        len(unsplit.pcfg.categories) < sum(split.pcfg.fine.sizes) < 8 * len(split.pcfg.categories)
    )


@pytest.mark.parametrize(
    ("options", "category"),
    [({"preterminals": "tags"}, "KOUS token:_"), ({"edge_labels": True}, "VF:subj")],
)
def test_other_encodings_of_the_trees(options, category):
    trained = parser.train(corpus(200), Settings("pcfg", rounds=2, **options))
    assert any(category in known.name for known in trained.pcfg.categories)
    assert f1(trained) > 90


@pytest.mark.parametrize("method", ["crf", "pcfg"])
def test_the_seed_decides_the_model(method):
    one, again, other = (
        parser.train(corpus(30), Settings(method, seed, rounds=1)) for seed in (1, 1, 2)
    )
    assert modelfile.dump(one) == modelfile.dump(again)
    assert modelfile.dump(one) != modelfile.dump(replace(other, settings=one.settings))


@pytest.mark.filterwarnings("error")
def test_every_sentence_gets_a_result(trained):
    random = Random(1)
    tokens = ["er/PPER", "sieht/VVFIN", "weil/KOUS", ",/$,", '"/$(', "x/UNHEARD", "ü/_", "(/$("]
    texts = [" ".join(random.choices(tokens, k=random.randint(1, 30))) for _ in range(60)]
    texts += ["./$.", "!/$. ?/$.", "er/PPER sieht/VVFIN " * 130, "Haus/NN " * 250, ",/$, " * 130]
    sentences = list(map(fielded, texts))
    for sentence, paths in zip(sentences, trained.parse(sentences), strict=True):
        assert len(paths) == len(sentence.forms)
        assert any(paths) or set(sentence.forms) <= set('.!?,"(ü'), sentence


def test_parsing_reads_only_a_batch_ahead_and_loads_its_tagger_once(models, monkeypatch):
    monkeypatch.setattr(parser, "_SENTENCES_AT_ONCE", 5)
    monkeypatch.setattr(lexicon, "Lexicon", loading := Mock(wraps=lexicon.Lexicon))
    unread = iter(UNSEEN)
    parsed = modelfile.load(models["crf"], "model").fill_in(unread, own_tags=True)
    assert [table.id for table in islice(parsed, 12)] == [table.id for table in UNSEEN[:12]]
    assert (len(list(unread)), loading.call_count) == (len(UNSEEN) - 15, 1)


def test_a_very_long_sentence_is_cut_between_its_clauses(trained):
    clause = "[VF er/PPER ] [LK sieht/VVFIN ] [MF die/ART alte/ADJA Karte/NN nicht/PTKNEG ] ./$. "
    assert f1(trained, [fielded(clause * 50)]) > 98


def test_the_best_analyses_differ_and_hold_the_oracle(trained):
    odd = fielded("er/PPER sieht/VVFIN die/ART Karte/NN " + "x/UNHEARD " * 6 + "./$.")
    analyses = list(next(trained.best([odd]))[1])
    assert 1 < len({tuple(paths) for paths in analyses}) == len(analyses) <= BEST
    gold = odd.with_paths(analyses[1])
    ranking = trained.score([gold]).ranking
    assert ranking.first.f1 < ranking.oracle.f1 == 100
    assert ranking.oracle_rank == 2


def test_reranking_keeps_paired_marks_in_one_clause():
    opening_outside = '[VF Er/PPER ] "/$( [LK sagt/VVFIN ] '
    parted = fielded(opening_outside + '[NF [VF es/PPER ] "/$( [LK geht/VVFIN ] ]')
    whole = fielded(opening_outside + '[MF es/PPER ] "/$( [RK geht/VVFIN ]')
    assert rerank(parted, [parted.paths, whole.paths]) == whole.paths
    assert rerank(parted, [parted.paths, list(parted.paths)]) is parted.paths
    ranking = score_best([whole], [[parted.paths, whole.paths]]).ranking
    assert (ranking.changed, ranking.improved, ranking.worsened) == (1, 1, 0)
    assert ranking.first.f1 < ranking.reranked.f1 == 100


@pytest.mark.parametrize("method", ["crf", "pcfg"])
def test_one_word_is_enough_to_train_on(method):
    trained = parser.train([fielded("[FRAG Ja/PTKANT ]")], Settings(method, rounds=1))
    loaded = modelfile.load(modelfile.dump(trained), "model")
    assert list(loaded.parse([fielded("Na/ITJ gut/ADJD")])) == [[("FRAG",), ("FRAG",)]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ja/PTKANT", "no word has a field"),
        ("[FRAG Ja/_ ]", "needs tags"),
        (" ".join(f"[F{number} a/XY ]" for number in range(25)), "25 different fields"),
    ],
)
def test_unfit_training_data(text, cause):
    with pytest.raises(InputError, match=cause):
        parser.train([fielded(text)], Settings())


def test_other_files_are_refused_as_models(models):
    model = models["crf"]
    for data, cause in [
        (pickle.dumps({"model": 1}), "not a model"),
        (model[:-1], "damaged"),
        (model[:500] + bytes([model[500] ^ 1]) + model[501:], "damaged"),
        (model.replace(b"model 1\n", b"model 0\n"), "train it again"),
    ]:
        with pytest.raises(InputError, match=cause):
            modelfile.load(data, "model")


def test_tags_of_another_set_are_replaced_by_its_own(trained):
    def retagged(sentence):
        return sentence.with_columns(XPOS=[t if t[0] == "$" else "NNP" for t in sentence.tags])

    assert f1(trained, list(map(retagged, UNSEEN))) > 95
