"""A corpus's members and open invitations."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from conversion.errors import InputError
from treebrowser.accounts.forms import InvitationForm, RoleForm
from treebrowser.accounts.invitations import open_invitations
from treebrowser.accounts.members import change_role
from treebrowser.accounts.models import Invitation
from treebrowser.corpora.access import Request, corpora_of, corpus_view
from treebrowser.corpora.models import Corpus, Role


@corpus_view(Role.OWNER)
def members(request: Request, corpus: Corpus) -> HttpResponse:
    draft = Invitation(corpus=corpus, author=request.user)
    form = InvitationForm(request.POST or None, instance=draft)
    if form.is_valid():
        form.save()
        messages.success(request, "The link is ready. Copy it, and send it to one person.")
        return redirect("accounts:members", corpus.pk)
    context = {
        "form": form,
        "roles": Role.choices,
        "members": corpus.memberships.select_related("user").order_by("-role", "user__username"),
        "invitations": [
            (invitation, request.build_absolute_uri(invitation.get_absolute_url()))
            for invitation in open_invitations().filter(corpus=corpus).select_related("author")
        ],
    }
    return render(request, "accounts/members.html", context)


@corpus_view(Role.OWNER)
@require_POST
def member(request: Request, corpus: Corpus, user_id: int) -> HttpResponse:
    if not (user := _member(request, user_id)):
        return redirect("accounts:members", corpus.pk)
    form = RoleForm(request.POST)
    if not form.is_valid():
        return redirect("accounts:members", corpus.pk)
    role = form.cleaned_data["role"]
    return _change(request, user, role, f"{user} now has the role {role.label}.")


@corpus_view(Role.OWNER)
def remove(request: Request, corpus: Corpus, user_id: int) -> HttpResponse:
    if not (user := _member(request, user_id)):
        return redirect("accounts:members", corpus.pk)
    if request.method == "POST":
        return _change(request, user, None, f"{user} is no longer a member. Their edits stay.")
    context = {
        "member": user,
        "assigned": corpus.sentences().filter(assignee=user).count(),
        "links": open_invitations().filter(corpus=corpus, author=user).count(),
    }
    return render(request, "accounts/remove.html", context)


@corpus_view(Role.OWNER)
@require_POST
def revoke(request: Request, corpus: Corpus, invitation_id: UUID) -> HttpResponse:
    if corpus.invitations.filter(pk=invitation_id).delete()[0]:
        messages.success(request, "The link no longer works.")
    else:
        messages.warning(request, "The link had been used or revoked already.")
    return redirect("accounts:members", corpus.pk)


def _member(request: Request, user_id: int) -> User | None:
    user = User.objects.filter(pk=user_id, memberships__corpus=request.corpus).first()
    if user is None:
        messages.warning(request, "That person is no longer a member, so nothing was changed.")
    return user


def _change(request: Request, user: User, role: Role | None, done: str) -> HttpResponse:
    try:
        change_role(request.corpus, user, role, by=request.user)
        messages.success(request, done)
    except InputError as error:
        messages.error(request, error.cause)
    if corpora_of(request.user, Role.OWNER).contains(request.corpus):
        return redirect("accounts:members", request.corpus.pk)
    return redirect("home")
