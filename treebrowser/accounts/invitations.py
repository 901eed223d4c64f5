"""Invitation links, and the link that creates the first admin. Each works once."""

from django.contrib.auth.models import AnonymousUser, User
from django.core.signing import BadSignature
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from treebrowser.accounts.models import INVITATIONS_LAST, Invitation
from treebrowser.corpora.models import Membership, Role


class InvitationUsedError(Exception):
    """Somebody else was quicker."""


def open_invitations() -> QuerySet[Invitation]:
    """An invitation holds only while its author could still issue it."""
    owners = Membership.objects.filter(corpus=OuterRef("corpus"), role=Role.OWNER)
    by_an_owner = Q(author__is_superuser=True) | Exists(owners.filter(user=OuterRef("author")))
    return Invitation.objects.filter(
        Q(corpus=None) | (Q(author__is_active=True, corpus__published=True) & by_an_owner),
        created__gt=timezone.now() - INVITATIONS_LAST,
    )


def find_invitation(token: str, visitor: User | AnonymousUser) -> Invitation | None:
    try:
        found = open_invitations().filter(pk=Invitation.signer().unsign(token)).first()
    except BadSignature:
        return None
    if found is None or found.corpus is None:
        return None if has_admin() else found
    return None if visitor in found.barred.all() else found


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Saves the user, if new. Nobody's role is lowered."""
    corpus = invitation.corpus
    spent = Invitation.objects.filter(**{"pk": invitation.pk} if corpus else {"corpus": None})
    if not spent.delete()[0]:
        raise InvitationUsedError
    if corpus is None:
        user.is_staff = user.is_superuser = True
    if corpus is None or user.pk is None:
        user.save()
    if corpus:
        corpus.memberships.filter(user=user, role__lt=invitation.role).update(role=invitation.role)
        corpus.memberships.get_or_create(user=user, defaults={"role": invitation.role})


def first_admin_path() -> str | None:
    """Each call renews the link, so the one that a server has just printed is good."""
    if has_admin():
        return None
    invitation = open_invitations().filter(corpus=None).first() or Invitation()
    invitation.created = timezone.now()
    invitation.save()
    return invitation.get_absolute_url()


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()
