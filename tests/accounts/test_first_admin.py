import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.conftest import PASSWORD
from treebrowser.accounts.invitations import InvitationUsedError, accept, first_admin_path
from treebrowser.accounts.models import Invitation

pytestmark = pytest.mark.django_db
ACCOUNT = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}


def test_before_there_is_an_admin_the_front_page_is_the_login(client):
    path = first_admin_path()
    page = client.get("/", follow=True)
    assert page.redirect_chain == [("/login/?next=/", 302)]
    assert "no admin yet" in page.text
    assert path not in page.text


def test_the_link_makes_an_admin_and_logs_them_in(client):
    assert client.post(first_admin_path(), ACCOUNT).url == "/"
    assert client.get("/admin/").status_code == 200
    assert first_admin_path() is None
    assert "no admin yet" not in Client().get("/login/").text


def test_the_link_stays_the_same_until_it_is_used(client):
    path = first_admin_path()
    assert client.get(path).status_code == 200
    assert first_admin_path() == path


def test_a_used_link_does_not_come_back_when_the_admin_is_gone(client):
    path = first_admin_path()
    client.post(path, ACCOUNT)
    User.objects.update(is_active=False)
    assert Client().post(path, ACCOUNT | {"username": "second"}).status_code == 404
    assert first_admin_path() not in (path, None)
    assert User.objects.count() == 1


def test_the_link_ends_when_an_admin_is_made_in_another_way(client):
    path = first_admin_path()
    User.objects.create_superuser("admin")
    assert client.post(path, ACCOUNT).status_code == 404


def test_of_two_who_opened_links_only_one_becomes_admin():
    one, other = Invitation.objects.create(), Invitation.objects.create()
    accept(one, User(username="quick"))
    with pytest.raises(InvitationUsedError):
        accept(other, User(username="slow"))
    assert [user.username for user in User.objects.all()] == ["quick"]


@pytest.mark.parametrize("password", ["short", "password123", "1029384756", ""])
def test_a_weak_password_is_refused_and_the_link_kept(client, password):
    path = first_admin_path()
    assert (
        client.post(path, ACCOUNT | {"password1": password, "password2": password})
        .context["form"]
        .errors
    )
    assert not User.objects.exists()
    assert client.get(path).status_code == 200


def test_the_database_alone_does_not_give_the_link(client):
    first_admin_path()
    key = Invitation.objects.get().pk.hex
    for token in [key, f"{key}.", f"{key}.guess", "é"]:
        assert client.post(f"/setup/{token}/", ACCOUNT).status_code == 404


def test_a_user_who_is_logged_in_is_not_promoted_by_it(owner_client, owner):
    owner_client.post(first_admin_path(), {"anything": "1"})
    assert not User.objects.filter(is_superuser=True).exists()
