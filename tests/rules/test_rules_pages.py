from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse
from msgspec.structs import asdict, replace

from conversion.converter import convert
from conversion.edits import SetHead, SetLabel
from conversion.progress import Progress
from conversion.schemes.rulefiles import load_rules
from conversion.schemes.rules import Rule, RuleSet, Style
from tests import change_sets
from tests.graphs import random_sentence
from tests.treefiles import saved
from tests.trees import tiger_xml, tree
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.documents import encode
from treebrowser.corpora.models import Corpus
from treebrowser.rules import usage
from treebrowser.rules.describing import changes_between
from treebrowser.rules.trials import signs_of_change

SENTENCES = [
    tree("[AP sehr/ADV/MO laut/ADJD/MO ]", "s1"),
    tree("[PP mit/APPR/AC Glas/NN/NK Wein/NN/NK ]", "s2"),
    tree("[NM zwei/CARD/NMC drei/CARD/NMC ]", "s3"),
    tree("[CNP A/NN/CJ und/KON/CD B/NN/CJ ]", "s4"),
]
TIGER = load_rules("tiger")
FOR_AP = Rule(("AP",), ("MO",), "right")
NP_BY_NOUN = next(n for n, rule in enumerate(TIGER.rules) if rule.tags == ("NN",))


@pytest.fixture
def corpus(make_corpus):
    return make_corpus(*SENTENCES)


def url(corpus, name="rules", *arguments):
    return reverse(f"rules:{name}", args=[corpus.pk, *arguments])


def form_data(rules=TIGER.rules, **style):
    cells = {
        name: [getattr(r, name) if name == "pick" else " ".join(getattr(r, name)) for r in rules]
        for name in Rule.__struct_fields__
    }
    lists = {name: " ".join(getattr(TIGER, name)) for name in ("coordinations", "stand_ins")}
    return cells | lists | asdict(Style(**style))


@pytest.fixture
def submit(owner_client, run_jobs, corpus):
    """Posts, runs the job that this starts, and gives the page that the job leads to."""

    def post(path, data=None):
        job_page = owner_client.post(path, data).url
        run_jobs()
        corpus.refresh_from_db()
        return owner_client.get(job_page, follow=True)

    return post


def path_of(page):
    return page.request["PATH_INFO"]


def effects(page, corpus):
    return change_sets.effects(page.context["change_set"])


def edit(corpus, name, *edits):
    change_sets.applied(corpus, {name: edits})


def fired(page):
    return {(rule.categories[0], rule.labels[0]): n for rule, n in page.context["rows"] if n}


class TestCounts:
    EXPECTED = {("NM", "NMC"): 1, ("PP", "HD"): 1, ("NP", "HD"): 1, ("CAC", "CJ"): 1}

    def test_they_include_inner_phrases_and_follow_edits(self, owner_client, corpus):
        assert fired(owner_client.get(url(corpus))) == self.EXPECTED
        edit(corpus, "s1", SetLabel("s1_2", "HD"))
        edit(corpus, "s3", SetHead("s3_500", "s3_1"))
        page = owner_client.get(url(corpus))
        assert fired(page).keys() ^ self.EXPECTED.keys() == {("AP", "HD"), ("NM", "NMC")}
        assert page.context["usage"]["hand"] == 1

    def test_a_large_corpus_is_counted_by_one_job(
        self, owner_client, corpus, run_jobs, monkeypatch
    ):
        monkeypatch.setattr(usage.RuleUsage, "most_in_a_request", 2)
        for _ in range(2):
            assert "Counting how often" in owner_client.get(url(corpus)).text
        assert len(run_jobs()) == 1
        assert fired(owner_client.get(url(corpus))) == self.EXPECTED

    @pytest.mark.django_db(transaction=True)
    @pytest.mark.parametrize("moment", ["start", "advance"])
    def test_an_edit_during_the_count_is_counted_once(self, corpus, moment):
        def as_someone_else():
            edit(Corpus.objects.get(), "s1", SetLabel("s1_2", "HD"))
            connection.close()

        progress = Progress()
        with ThreadPoolExecutor() as others:
            setattr(progress, moment, lambda *_: others.submit(as_someone_else).result())
            assert "1" not in usage.RuleUsage(corpus).current(progress)
        assert usage.RuleUsage(Corpus.objects.get()).current()["1"] == 1

    def test_they_follow_an_update_that_adds_one_sentence_and_removes_one(
        self, owner_client, corpus, tmp_path
    ):
        assert fired(owner_client.get(url(corpus))) == self.EXPECTED
        new = tiger_xml(*SENTENCES[:3], tree("[NM vier/CARD/NMC fünf/CARD/NMC ]", "s5"))
        apply(change_sets.proposed_update(corpus, saved(tmp_path, new, "trees.xml")))
        assert fired(owner_client.get(url(corpus))) == {
            ("NM", "NMC"): 2,
            ("PP", "HD"): 1,
            ("NP", "HD"): 1,
        }


def test_a_preview_tells_repaired_broken_and_changed_apart(submit, corpus, owner_client):
    rules = [*TIGER.rules, FOR_AP]
    rules[NP_BY_NOUN] = replace(rules[NP_BY_NOUN], pick="right")
    page = submit(url(corpus, "edit"), form_data([r for r in rules if "NM" not in r.categories]))
    assert effects(page, corpus) == {"repaired": ["s1"], "broken": ["s3"], "changed": ["s2"]}
    assert "No rule for NM" in page.text
    changed = owner_client.get(path_of(page), {"effect": "changed"}).text
    assert "“Glas”: NK of “mit” → NK of “Wein”" in changed
    assert (corpus.rules, corpus.failing_count()) == (TIGER, 1)


def test_saving_makes_a_version_and_rolling_back_another(submit, corpus, owner_client):
    page = submit(url(corpus, "edit"), form_data([*TIGER.rules, FOR_AP]))
    assert "Version 2 of the rules is in effect" in submit(path_of(page), {"note": "For APs"}).text
    assert corpus.failing_count() == 0
    page = submit(url(corpus, "roll_back", 1))
    assert effects(page, corpus) == {"broken": ["s1"]}
    submit(path_of(page))
    assert (corpus.rule_version.number, corpus.rules, corpus.failing_count()) == (3, TIGER, 1)
    versions = owner_client.get(url(corpus, "versions"))
    line = "AP: the rightmost MO"
    assert [changes for _, changes in versions.context["rows"]] == [
        [("removed", line)],
        [("added", line)],
        [],
    ]
    assert "For APs" in versions.text


def test_style_goes_the_same_way_and_survives_a_switch(submit, corpus):
    page = submit(url(corpus, "edit"), form_data(coordination="bush", several_roots=True))
    assert effects(page, corpus) == {"changed": ["s4"]}
    submit(path_of(page))
    page = submit(url(corpus, "switch"), {"name": "smultron"})
    assert effects(page, corpus) == {"changed": ["s2"]}
    submit(path_of(page))
    assert corpus.rules == replace(load_rules("smultron"), style=Style("bush", several_roots=True))


def test_a_download_converts_on_the_command_line_and_uploads(
    submit, corpus, owner_client, cli, tmp_path
):
    submit(path_of(submit(url(corpus, "edit"), form_data([*TIGER.rules, FOR_AP]))))
    content = b"".join(owner_client.get(url(corpus, "file", 2)).streaming_content)
    (tmp_path / "tiger.toml").write_bytes(content)
    (tmp_path / "trees.xml").write_text(tiger_xml(*SENTENCES))
    assert cli("convert", "trees.xml", "--rules", "tiger.toml", "--to", "conllx").returncode == 0
    page = submit(url(corpus, "switch"), {"file": SimpleUploadedFile("tiger.toml", content)})
    assert "These are the current rules" in page.text


def test_an_outdated_preview_cannot_overwrite_newer_rules(submit, corpus, owner_client, run_jobs):
    first = path_of(submit(url(corpus, "edit"), form_data(ellipsis="keep")))
    second = path_of(submit(url(corpus, "edit"), form_data(coordination="bush")))
    for path in (first, first, second):
        owner_client.post(path)
    assert "have changed since this was planned" in run_jobs()[-1].notes[0]
    assert "out of date" in owner_client.get(second).text
    assert "Nothing has changed" in submit(second).text
    assert (corpus.rule_version.number, corpus.rules.style) == (2, Style(ellipsis="keep"))


def test_a_preview_follows_an_edit_and_is_not_saved_unseen(submit, corpus, owner_client):
    page = submit(url(corpus, "edit"), form_data([*TIGER.rules, FOR_AP]))
    assert effects(page, corpus) == {"repaired": ["s1"]}
    edit(corpus, "s1", SetLabel("s1_2", "HD"))
    again = submit(path_of(page), {"seen": page.context["change_set"].revision})
    assert "Sentences have changed since you saw the preview" in again.text
    assert (effects(again, corpus), corpus.rules) == ({}, TIGER)
    submit(path_of(page), {"seen": again.context["change_set"].revision})
    assert corpus.rule_version.number == 2


def test_a_change_of_rules_can_be_undone(submit, corpus):
    saved_rules = path_of(submit(path_of(submit(url(corpus, "switch"), {"name": "smultron"}))))
    submit(path_of(submit(f"{saved_rules}undo/")))
    assert (corpus.rule_version.number, corpus.rules) == (3, TIGER)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([Rule(("AP",), (), "left")], "Name at least one"),
        ([Rule(("AP",), ("HD,", "MO"), "left")], "not commas"),
        ([Rule((), (), "left")], "there are no rules"),
    ],
)
def test_mistakes_in_the_table_are_shown(owner_client, corpus, rules, message):
    assert message in owner_client.post(url(corpus, "edit"), form_data(rules)).text
    assert not corpus.jobs.exists()


def test_a_bad_upload_names_its_line(owner_client, corpus):
    file = SimpleUploadedFile("own.toml", b"\nrules = oops")
    assert "line 2" in owner_client.post(url(corpus, "switch"), {"file": file}).text


def test_members_read_and_only_owners_change(client, submit, corpus, make_user):
    preview = path_of(submit(url(corpus, "edit"), form_data(ellipsis="keep")))
    readable = [url(corpus), url(corpus, "versions"), url(corpus, "file", 1)]
    changing = [url(corpus, "edit"), url(corpus, "switch"), url(corpus, "roll_back", 1), preview]
    for user, reads, changes in [("outsider", 404, 404), ("reviewer", 200, 403)]:
        client.force_login(make_user(user, corpus if user == "reviewer" else None))
        assert {client.get(path).status_code for path in readable} == {reads}
        assert {client.post(path).status_code for path in changing[:-1]} == {changes}
        assert client.post(preview).status_code == 404


@pytest.mark.parametrize("name", sorted({*RuleSet.__struct_fields__} - {"description", "style"}))
def test_a_change_to_any_setting_is_described(name):
    others = load_rules("smultron"), load_rules("tueba"), RuleSet("bare", (), target="ud")
    values = (getattr(other, name) for other in others)
    other = next(value for value in values if value != getattr(TIGER, name))
    assert changes_between(TIGER, replace(TIGER, **{name: other}))


@pytest.mark.parametrize("classes", [False, True])
def test_a_preview_passes_over_no_sentence_that_would_change(classes):
    random, old, passed_over = Random(3), replace(TIGER, drop_name_classes=classes), 0
    for _ in range(1_500):
        rules = list(old.rules)
        rule = rules.pop(random.randrange(len(rules)))
        rules.insert(
            random.randrange(len(rules)), replace(rule, pick=random.choice(["left", "only"]))
        )
        new, sentence = replace(old, rules=tuple(rules)), random_sentence(random)
        phrases = [replace(p, category=p.category + "=PER" * classes) for p in sentence.phrases]
        sentence = replace(sentence, phrases=tuple(phrases))
        if not any(sign in encode(sentence) for sign in signs_of_change(old, new)):
            passed_over += 1
            assert convert(sentence, old).dependencies == convert(sentence, new).dependencies
    assert passed_over > 500
