"""Universal Dependencies in the history, in two versions side by side, and as LaTeX."""

import pytest

from conversion.edits import SetUdRelation, SetUpos
from tests.trees import AT_HOME, HEADLESS, TWO_SUBJECTS, trees
from treebrowser.corpora.changes import commit
from treebrowser.corpora.steps import edit_step


@pytest.fixture
def overridden(make_corpus, owner):
    corpus = make_corpus(*trees(AT_HOME))
    edits = [SetUdRelation("s1_3", "expl:pv"), SetUpos("s1_5", "PROPN")]
    commit(corpus, [edit_step(corpus.sentences().get(), edits)], owner)
    return corpus.sentences().get()


def test_the_log_names_overrides_in_uds_words(overridden):
    assert list(map(str, overridden.corpus.edits.all())) == [
        "“sich”: UD relation set to expl:pv",
        "“Haus”: UPOS set to PROPN",
    ]


def test_a_reviewer_sees_what_an_override_changed(overridden, owner_client):
    page = owner_client.get(f"/corpora/{overridden.corpus_id}/review/{overridden.pk}/")

    before, after = (picture.svg for picture in page.context["pictures"])
    assert ">obj<" in before
    assert ">expl:pv*<" in after


def test_latex_has_the_words_as_they_are_exported(overridden, owner_client):
    owner_client.cookies["display"] = "ud"

    latex = owner_client.get(f"{overridden.get_absolute_url()}dependencies.tex").getvalue().decode()

    assert r"sich \& in \& dem \& Haus" in latex
    assert r"PRON \& ADP \& DET \& PROPN" in latex
    assert r"\depedge{2}{3}{expl:pv}" in latex
    assert r"\depedge{2}{7}{punct}" in latex


def test_a_release_warns_of_what_only_ud_leaves_out_where_that_is_the_target(
    make_corpus, owner_client, tmp_path
):
    (rules := tmp_path / "ud.toml").write_text('extends = "tiger"\ntarget = "ud"\n')
    corpus = make_corpus(*trees(AT_HOME, HEADLESS, TWO_SUBJECTS), rules=str(rules))

    page = owner_client.get(f"{corpus.get_absolute_url()}releases/").text

    assert ">1 sentence</a>, as failing" in page
    assert "1 sentence that gives no valid UD" in page
