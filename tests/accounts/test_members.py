from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client
from django.urls import reverse

from tests.conftest import PASSWORD
from tests.trees import tree
from treebrowser.corpora.models import Role

ACCOUNT = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def corpus(make_corpus):
    return make_corpus(tree("[S Ja/ITJ/HD ]"))


@pytest.fixture
def invite(owner_client, corpus):
    def make(role=Role.ANNOTATOR):
        page = owner_client.post(
            reverse("accounts:members", args=[corpus.pk]), {"role": role.value}, follow=True
        )
        return page.context["invitations"][0][1]

    return make


def roles(corpus):
    return {member.user.username: member.get_role_display() for member in corpus.memberships.all()}


def change(client, corpus, user, remove=False, **data):
    url = reverse("accounts:remove" if remove else "accounts:member", args=[corpus.pk, user.pk])
    return client.post(url, data, follow=True)


def logged_in(user):
    client = Client()
    client.force_login(user)
    return client


def test_a_link_lets_one_new_person_in_with_its_role(corpus, invite):
    link, newcomer = invite(Role.REVIEWER), Client()
    assert "with the role reviewer" in newcomer.get(link).text
    assert newcomer.post(link, ACCOUNT, follow=True).context["user"].username == "newcomer"
    assert Client().post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert roles(corpus) == {"owner": "owner", "newcomer": "reviewer"}
    assert not User.objects.filter(is_superuser=True).exists()


def test_a_name_that_is_taken_leaves_the_link_open(corpus, invite):
    link = invite()
    assert "already exists" in Client().post(link, ACCOUNT | {"username": "Owner"}).text
    assert Client().post(link, ACCOUNT).status_code == 302


def test_someone_with_an_account_joins_by_a_post_only(corpus, invite, make_user):
    link, client = invite(), logged_in(make_user("colleague"))
    client.get(link)
    assert "colleague" not in roles(corpus)
    client.post(link)
    assert roles(corpus)["colleague"] == "annotator"


def test_a_link_raises_a_role_and_never_lowers_one(corpus, invite, make_user):
    logged_in(make_user("viewer", corpus)).post(invite())
    logged_in(make_user("reviewer", corpus)).post(invite())
    assert roles(corpus) == {"owner": "owner", "viewer": "annotator", "reviewer": "reviewer"}


def test_a_link_ends_after_a_week_or_when_revoked(corpus, invite, owner_client):
    old = invite()
    corpus.invitations.update(created=F("created") - timedelta(days=7, minutes=1))
    revoked = invite()
    key = corpus.invitations.first().pk
    owner_client.post(reverse("accounts:revoke", args=[corpus.pk, key]))
    assert [Client().get(link).status_code for link in (old, revoked)] == [404, 404]


def test_the_owner_of_another_corpus_cannot_revoke_a_link(corpus, invite, make_corpus):
    link, other = invite(), make_corpus(tree("[S Ja/ITJ/HD ]"), name="other")
    url = reverse("accounts:revoke", args=[other.pk, corpus.invitations.get().pk])
    logged_in(User.objects.get(username="owner")).post(url)
    assert Client().get(link).status_code == 200


def test_a_former_owner_cannot_come_back_by_their_own_link(corpus, invite, owner, make_user):
    link = invite(Role.OWNER)
    change(logged_in(make_user("successor", corpus, Role.OWNER)), corpus, owner, remove=1)
    assert logged_in(owner).post(link).status_code == 404
    assert roles(corpus) == {"successor": "owner"}


@pytest.mark.parametrize("data", [{"remove": 1}, {"role": Role.VIEWER.value}])
def test_nor_by_the_link_of_another_owner(corpus, invite, owner_client, make_user, data):
    link, former = invite(Role.OWNER), make_user("former", corpus, Role.OWNER)
    page = logged_in(former).get(reverse("accounts:members", args=[corpus.pk])).text
    assert ("Revoke" in page, link in page) == (True, False)
    change(owner_client, corpus, former, **data)
    assert logged_in(former).post(link).status_code == 404
    assert Client().post(link, ACCOUNT).status_code == 302
    logged_in(former).post(invite(Role.REVIEWER))
    assert roles(corpus)["former"] == "reviewer"


def test_the_links_of_a_deactivated_owner_end_and_are_not_listed(corpus, invite, admin_client):
    link = invite()
    User.objects.filter(username="owner").update(is_active=False)
    assert Client().get(link).status_code == 404
    assert "Revoke" not in admin_client.get(reverse("accounts:members", args=[corpus.pk])).text


@pytest.mark.parametrize("data", [{"remove": 1}, {"role": Role.REVIEWER.value}])
def test_the_last_owner_stays(corpus, owner_client, owner, data):
    assert "needs an owner" in change(owner_client, corpus, owner, **data).text
    assert roles(corpus) == {"owner": "owner"}


def test_an_owner_hands_over_and_steps_down(corpus, owner_client, owner, make_user):
    change(owner_client, corpus, make_user("viewer", corpus), role=Role.OWNER.value)
    assert change(owner_client, corpus, owner, role=Role.VIEWER.value).status_code == 200
    assert roles(corpus) == {"owner": "viewer", "viewer": "owner"}


@pytest.mark.parametrize(
    ("data", "kept"), [({"remove": 1}, False), ({"role": 1}, False), ({"role": 3}, True)]
)
def test_who_can_no_longer_edit_gives_sentences_back(corpus, owner_client, make_user, data, kept):
    annotator = make_user("annotator", corpus)
    corpus.sentences().update(assignee=annotator)
    change(owner_client, corpus, annotator, **data)
    assert corpus.sentences().filter(assignee=annotator).exists() == kept


@pytest.mark.parametrize("data", [{"remove": True}, {"role": Role.OWNER.value}])
def test_a_stale_page_learns_that_the_member_has_gone(corpus, owner_client, make_user, data):
    gone = make_user("annotator", corpus)
    change(owner_client, corpus, gone, remove=True)

    page = change(owner_client, corpus, gone, **data)

    assert "That person is no longer a member" in page.text
    assert roles(corpus) == {"owner": "owner"}
