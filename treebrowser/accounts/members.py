"""Who belongs to a corpus."""

from django.contrib.auth.models import User

from conversion.errors import InputError
from treebrowser.accounts.invitations import open_invitations
from treebrowser.corpora.access import editors_of
from treebrowser.corpora.models import Corpus, Role
from treebrowser.corpora.revisions import locked


def change_role(corpus: Corpus, user: User, role: Role | None, *, by: User) -> None:
    """No role removes the member. Their work stays."""
    with locked(corpus):
        membership = corpus.memberships.filter(user=user)
        if membership.filter(role__gt=role or 0).exists():
            for invitation in corpus.invitations.all():
                invitation.barred.add(user)
        if role:
            membership.update(role=role)
        else:
            membership.delete()
        owners = corpus.memberships.filter(role=Role.OWNER, user__is_active=True)
        if not by.is_superuser and not owners.exists():
            raise InputError("A corpus needs an owner. Make someone else an owner first.")
        take_back(corpus, user)


def take_back(corpus: Corpus, user: User) -> None:
    """The invitations and assignments that the user may no longer have do not come back later."""
    corpus.invitations.filter(author=user).exclude(pk__in=open_invitations()).delete()
    if not editors_of(corpus).contains(user):
        corpus.all_sentences.filter(assignee=user).update(assignee=None)
