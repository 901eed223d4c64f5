import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from conversion.fields.parsers import modelfile
from tests.fields import corpus, fielded, topf
from tests.trees import tree
from treebrowser.corpora import blobs
from treebrowser.studies.models import FieldParser, FieldScore

TRAINING = {"name": "Mine", "method": "crf", "seed": 1, "rounds": 1, "preterminals": "fields"}


@pytest.fixture
def trees(make_corpus):
    text = "[S Er/PPER/SB hat/VAFIN/HD [VP/OC es/PPER/OA gesucht/VVPP/HD ] ] ./$."
    return make_corpus(*(tree(text, f"s{number}") for number in range(20)))


@pytest.fixture
def stored(trees, owner, models):
    return FieldParser.objects.create(
        corpus=trees,
        author=owner,
        title="Mine",
        sentences=200,
        content=blobs.store(trees, models["crf"]),
    )


@pytest.fixture
def finish(owner_client, run_jobs):
    """Posts a form, runs its job, and gives the page that the job leads to."""

    def post(url, data=None):
        job_page = owner_client.post(url, data).url
        run_jobs()
        return owner_client.get(job_page, follow=True)

    return post


def upload(*sentences, fields=True):
    return SimpleUploadedFile("fields.conllup", topf(*sentences, fields=fields).encode())


def downloaded(client, url):
    return b"".join(client.get(url).streaming_content)


def test_the_fields_of_a_corpus_download(trees, finish, owner_client, make_user, client):
    url = finish(reverse("studies:fields:index", args=[trees.pk])).wsgi_request.path + "?download"
    assert downloaded(owner_client, url).count(b"\tRK\n") == 20
    client.force_login(make_user("reviewer", trees))
    assert client.get(url).status_code == 404


def test_training_holds_out_a_tenth_and_scores_on_it(trees, finish, owner_client):
    data = TRAINING | {"use_corpus": "on", "hold_out": "on", "uploads": upload(*corpus(30))}
    page = finish(reverse("studies:fields:train", args=[trees.pk]), data)
    assert (FieldParser.objects.get().sentences, page.context["score"].sentences) == (45, 5)
    assert "Oracle" in page.text
    assert f'href="{FieldParser.objects.get().get_absolute_url()}">Use Mine' in page.text
    url = reverse("studies:fields:model_file", args=[trees.pk, FieldParser.objects.get().pk])
    assert modelfile.load(downloaded(owner_client, url), "model").crf


def test_training_needs_data(trees, owner_client, finish):
    url = reverse("studies:fields:train", args=[trees.pk])
    assert "Choose something to learn from" in owner_client.post(url, TRAINING).text
    page = finish(url, TRAINING | {"uploads": upload(*corpus(3), fields=False)})
    assert "must name a TopF column" in page.text
    assert not FieldParser.objects.exists()


def test_parsing_an_upload(stored, finish, owner_client):
    gold = corpus(5, seed=2)
    page = finish(
        stored.get_absolute_url(), {"uploads": upload(*gold, fields=False), "task": "parse"}
    )
    assert downloaded(owner_client, page.wsgi_request.path + "?download").decode() == topf(*gold)


def test_a_finished_parse_is_linked_for_its_author(stored, trees, finish, client, make_user):
    data = {"uploads": upload(*corpus(1), fields=False), "task": "parse"}
    link = f'href="{finish(stored.get_absolute_url(), data).wsgi_request.path}"'
    pages = stored.get_absolute_url(), reverse("studies:fields:index", args=[trees.pk])
    for user, is_linked in [(stored.author, True), (make_user("reviewer", trees), False)]:
        client.force_login(user)
        assert [link in client.get(page).text for page in pages] == [is_linked] * 2


def test_scoring_a_parser_shows_words_as_text(stored, finish):
    gold = fielded("[FRAG <script>/PPER sieht/VVFIN die/ART Karte/NN ]", "<b>")
    page = finish(stored.get_absolute_url(), {"uploads": upload(gold), "task": "score"})
    assert page.context["score"].f1 == 0
    assert "&lt;script&gt;" in page.text
    assert "<script>" not in page.text
    assert "<b>" not in page.text


def test_comparing_two_files(trees, finish, owner_client):
    gold = fielded("[VF Er/PPER ] [LK geht/VVFIN ] ./$.")
    system = fielded("[VF Er/PPER ] [LK geht/VVFIN ./$. ]")
    data = {"gold": upload(gold), "system": upload(system)}
    score = finish(reverse("studies:fields:compare", args=[trees.pk]), data).context["score"]
    url = reverse("studies:fields:score_table", args=[trees.pk, score.pk, "csv"])
    assert b"overall,2,2,2,100.00" in downloaded(owner_client, url)
    assert b"overall,2,2,1,50.00" in downloaded(owner_client, url + "?punctuation=with")


def test_who_may_do_what(stored, trees, client, make_user, make_corpus):
    train = reverse("studies:fields:train", args=[trees.pk])
    delete = reverse("studies:fields:delete_parser", args=[trees.pk, stored.pk])
    requests = [
        (client.get, stored.get_absolute_url()),
        (client.post, stored.get_absolute_url()),
        (client.get, train),
        (client.post, delete),
    ]
    for name, member, expected in [
        ("outsider", None, [404, 404, 404, 404]),
        ("viewer", trees, [200, 403, 403, 403]),
        ("annotator", trees, [200, 200, 200, 403]),
    ]:
        client.force_login(make_user(name, member))
        assert [send(url).status_code for send, url in requests] == expected
    client.force_login(stored.author)
    other = make_corpus(tree("Ja/PTKANT"), name="other")
    assert (
        client.get(reverse("studies:fields:parser", args=[other.pk, stored.pk])).status_code == 404
    )
    assert client.get(delete).status_code == 200
    assert FieldParser.objects.exists()
    client.post(delete)
    assert not FieldParser.objects.exists()


def test_a_job_outlives_its_parser(stored, owner_client, run_jobs):
    owner_client.post(stored.get_absolute_url(), {"uploads": upload(*corpus(1)), "task": "score"})
    stored.delete()
    assert [job.error for job in run_jobs()] == ["the parser has been deleted"]
    assert not FieldScore.objects.exists()


def test_no_two_parsers_have_one_name(trees, stored, owner_client):
    url, data = reverse("studies:fields:train", args=[trees.pk]), TRAINING | {"use_corpus": "on"}
    assert "of this name exists" in owner_client.post(url, data).text
    assert owner_client.post(url, data | {"name": "Parser 1"}).status_code == 302
    assert "is being trained" in owner_client.post(url, data | {"name": "Parser 1"}).text
    assert 'value="Parser 2"' in owner_client.get(url).text
