"""Every URL, and who may use it. The access test and the browser's tours all run from this table.

Placeholders are attributes of `tests.world.World`.
"""

from enum import IntEnum
from typing import NamedTuple


class Who(IntEnum):
    """Each may do all that the ones before may, except with another's `private` URL."""

    ANYONE = 0  # logged out
    OUTSIDER = 1  # logged in, and no member of the corpus
    VIEWER = 2
    ANNOTATOR = 3
    REVIEWER = 4
    OWNER = 5
    ADMIN = 6
    NOBODY = 7


ANYONE, OUTSIDER, VIEWER, ANNOTATOR, REVIEWER, OWNER, ADMIN, NOBODY = Who


class Url(NamedTuple):
    path: str
    get: Who
    post: Who | None = None  # None: as for GET
    private: bool = False  # only for the user who started it
    data: dict | None = None  # to post

    def of(self, world):
        return self.path.format_map(vars(world))


def post_only(path, who, **options):
    return Url(path, NOBODY, who, **options)


_SENTENCE = "{corpus}/sentences/{sentence}"
_RELEASES = "?old={old_release}&new={release}"
_NOTE = {"kind": "note", "version": 1, "text": "Why?"}
_APPROVAL = {"kind": "approve", "version": 2}

URLS = [
    # accounts
    Url("/login/", ANYONE),
    post_only("/logout/", ANYONE),
    Url("/password/", OUTSIDER),
    Url("{reset}", ANYONE),
    Url("{join}", ANYONE),
    Url("/setup/guessed/", NOBODY),
    Url("{corpus}/members/", OWNER),
    post_only("{corpus}/members/{user}/", OWNER, data={"role": 4}),
    Url("{corpus}/members/{user}/remove/", OWNER),
    post_only("{corpus}/members/invitations/{invitation}/revoke/", OWNER),
    # corpora
    Url("/", OUTSIDER),
    Url("/upload/", OUTSIDER),
    Url("/upload/{upload}/", OWNER, private=True),
    Url("/upload/{text}/text/", OWNER, private=True),
    Url("{corpus}/settings/add-files/{added_text}/", OWNER, private=True),
    Url("{corpus}/learn-again/", ANNOTATOR),
    Url("/jobs/{job}/", OWNER, private=True),
    post_only("/jobs/{job}/cancel/", OWNER, private=True),
    Url("{corpus}/settings/", OWNER),
    Url("{corpus}/settings/add-files/", OWNER),
    Url("{corpus}/settings/delete/", OWNER),
    Url("{corpus}/export/", VIEWER),
    Url("{corpus}/export/?to=conllu&download=1", VIEWER),
    Url("{corpus}/export/?to=tigerxml&download=1", VIEWER),
    Url("{corpus}/change-sets/", VIEWER),
    Url("{corpus}/change-sets/{change_set}/", VIEWER, ANNOTATOR),
    post_only("{corpus}/change-sets/{change_set}/undo/", ANNOTATOR),
    post_only("{corpus}/change-sets/{change_set}/tick/", ANNOTATOR),
    post_only("{corpus}/change-sets/{change_set}/tally/", ANNOTATOR),
    Url("{corpus}/batches/", VIEWER),
    Url("{corpus}/batches/{change_set}/", VIEWER),
    # editor
    Url("{corpus}/", VIEWER),
    Url("{corpus}/next/", VIEWER),
    Url(_SENTENCE + "/", VIEWER),
    Url("{corpus}/sentences/{failing}/", VIEWER),
    Url(_SENTENCE + "/versions/0/", VIEWER, ANNOTATOR),
    Url(_SENTENCE + "/picture.svg", VIEWER),
    Url(_SENTENCE + "/dependencies.tex", VIEWER),
    Url(_SENTENCE + "/state/", VIEWER),
    Url(_SENTENCE + "/record/", VIEWER),
    Url(_SENTENCE + "/drawing/", VIEWER),
    Url(_SENTENCE + "/choices/?kind=tags&node=s1_1", VIEWER),
    post_only(_SENTENCE + "/change/", ANNOTATOR),
    post_only(_SENTENCE + "/preview/", VIEWER),
    post_only(_SENTENCE + "/claim/", ANNOTATOR),
    # review
    post_only(_SENTENCE + "/decide/", ANNOTATOR, data=_NOTE),
    post_only(_SENTENCE + "/decide/", REVIEWER, data=_APPROVAL),
    post_only(_SENTENCE + "/assign/", REVIEWER),
    post_only("{corpus}/assign/", REVIEWER),
    Url("{corpus}/review/", VIEWER, REVIEWER),
    Url("{corpus}/review/{sentence}/", VIEWER, ANNOTATOR, data=_NOTE),
    Url("{corpus}/review/{sentence}/?status=approved", VIEWER, REVIEWER, data=_APPROVAL),
    Url("{corpus}/notes/", VIEWER),
    Url("{corpus}/statistics/", VIEWER),
    Url("{corpus}/statistics/?by=corpus", VIEWER),
    Url("{corpus}/statistics/edits/?person={user}", VIEWER),
    Url("{corpus}/statistics/failures/", VIEWER),
    Url("{corpus}/statistics/table-4.csv", VIEWER),
    Url("{corpus}/statistics/table-4.tex?person={user}", VIEWER),
    Url("{corpus}/statistics/changes.csv", VIEWER),
    Url("{corpus}/statistics/changes.tex", VIEWER),
    Url("{corpus}/releases/", VIEWER, OWNER),
    Url("{corpus}/releases/{old_release}/", VIEWER),
    Url("{corpus}/releases/{old_release}/conllu/", VIEWER),
    Url("{corpus}/releases/{old_release}/manifest/", VIEWER),
    Url("{corpus}/releases/compare/" + _RELEASES, VIEWER),
    Url("{corpus}/releases/compare/{sentence}/" + _RELEASES, VIEWER),
    # findings
    Url("{corpus}/sentences/{failing}/suggestions/", VIEWER),
    Url(_SENTENCE + "/proposals/?kind=parents&node=s1_1", ANNOTATOR),
    post_only(_SENTENCE + "/dismiss/", ANNOTATOR),
    post_only(_SENTENCE + "/repair/", ANNOTATOR),
    Url("{corpus}/groups/", VIEWER),
    Url("{corpus}/groups/?of=findings", VIEWER),
    Url("{corpus}/groups/cases/?{group}", VIEWER),
    Url("{corpus}/findings/", VIEWER),
    Url("{corpus}/findings/?dismissed=1", VIEWER),
    Url("{corpus}/findings/audit/", ANNOTATOR),
    post_only("{corpus}/findings/thorough/", ANNOTATOR),
    Url("{corpus}/findings/progress/", VIEWER),
    Url("{corpus}/checks/", VIEWER),
    Url("{corpus}/checks/checks.toml", VIEWER),
    Url("{corpus}/checks/new/?{query}", ANNOTATOR),
    Url("{corpus}/checks/{check}/", ANNOTATOR),
    post_only("{corpus}/checks/{check}/remove/", ANNOTATOR),
    # search
    Url("{corpus}/search/?{query}", VIEWER),
    Url("{corpus}/search/prepare/", VIEWER),
    Url("{corpus}/search/counts.csv?{query}", VIEWER),
    Url("{corpus}/search/counts.tex?{query}", VIEWER),
    post_only("{corpus}/search/worklist/?{query}", VIEWER),
    Url("{corpus}/search/edit/?{query}&node=%23w&op=set-pos&value=NN", ANNOTATOR),
    # rules
    Url("{corpus}/rules/", VIEWER),
    Url("{corpus}/rules/edit/", OWNER),
    Url("{corpus}/rules/switch/", OWNER),
    Url("{corpus}/change-sets/{rules_preview}/", OWNER, private=True),
    Url("{corpus}/rules/edit/{rules_preview}/", OWNER),
    Url("{corpus}/rules/scheme/", VIEWER, OWNER),
    Url("{corpus}/rules/scheme/labels/", VIEWER, OWNER),
    Url("{corpus}/rules/versions/", VIEWER),
    Url("{corpus}/rules/versions/1.toml", VIEWER),
    post_only("{corpus}/rules/versions/1/roll-back/", OWNER),
    # evaluation
    Url("{corpus}/profile/", VIEWER),
    Url("{corpus}/profile/?download=table-1.tex", VIEWER),
    Url("{corpus}/profile/sentences/?form=hat", VIEWER),
    Url("{corpus}/normalize/", VIEWER),
    post_only("{corpus}/normalize/reference/", ANNOTATOR),
    post_only("{corpus}/normalize/decisions/", ANNOTATOR),
    Url("{corpus}/scores/", VIEWER, ANNOTATOR),
    Url("{corpus}/scores/compare/?first={output}&second={output}", VIEWER),
    Url("{corpus}/scores/{output}/", VIEWER),
    Url("{corpus}/scores/{output}/worst/", VIEWER),
    post_only("{corpus}/scores/{output}/delete/", OWNER),
    Url("{corpus}/agreement/", VIEWER),
    Url("{corpus}/agreement/{second}/", VIEWER),
    Url("{corpus}/agreement/{second}/trees/", VIEWER),
    Url("{corpus}/agreement/{second}/words/", VIEWER),
    Url("{corpus}/agreement/{second}/panel/{sentence}/", VIEWER),
    Url("{corpus}/baselines/", VIEWER, ANNOTATOR),
    Url("{corpus}/baselines/{baseline}/", VIEWER),
    # exchange
    Url("{corpus}/corrections/", ANNOTATOR),
    Url("{corpus}/change-sets/{corrections}/", OWNER, private=True),
    Url("{corpus}/update/", OWNER),
    Url("{corpus}/change-sets/{new_version}/", VIEWER, OWNER),
    post_only("{corpus}/change-sets/{new_version}/undo/", OWNER),
    Url("{corpus}/conflicts/", VIEWER),
    Url("{corpus}/conflicts/{conflict}/", VIEWER, ANNOTATOR),
    Url("{corpus}/export/?to=discbracket", VIEWER),
    # studies: fields
    Url("{corpus}/fields/", VIEWER),
    Url("{corpus}/fields/train/", ANNOTATOR),
    Url("{corpus}/fields/compare/", ANNOTATOR),
    Url("{corpus}/fields/output/{fields_output}/", OWNER, private=True),
    Url("{corpus}/fields/parsers/{parser}/", VIEWER, ANNOTATOR),
    Url("{corpus}/fields/parsers/{parser}/model/", VIEWER),
    Url("{corpus}/fields/parsers/{parser}/delete/", OWNER),
    Url("{corpus}/fields/scores/{field_score}/", VIEWER),
    Url("{corpus}/fields/scores/{field_score}/table.tex", VIEWER),
    Url("{corpus}/fields/scores/{field_score}/delete/", OWNER),
    # admin
    Url("/admin/", ADMIN),
    Url("/admin/login/", ADMIN),
    post_only("/admin/logout/", ADMIN),
    Url("/admin/password_change/", ADMIN),
    Url("/admin/password_change/done/", ADMIN),
    Url("/admin/jsi18n/", ADMIN, NOBODY),
    Url("/admin/autocomplete/", NOBODY),
    Url("/admin/r/0/0/", NOBODY),
    Url("/admin/anything/else", NOBODY),
    Url("/admin/auth/", ADMIN),
    Url("/admin/auth/user/", ADMIN),
    Url("/admin/auth/user/add/", ADMIN),
    Url("/admin/auth/user/{user}/", ADMIN),
    Url("/admin/auth/user/{user}/change/", ADMIN),
    Url("/admin/auth/user/{user}/history/", ADMIN),
    Url("/admin/auth/user/{user}/password/", ADMIN),
    Url("/admin/auth/user/{user}/delete/", NOBODY),
    Url("/admin/review/table4/", ADMIN),
    Url("/admin/review/editlog/", ADMIN),
    Url("/admin/review/editlog/add/", NOBODY),
    Url("/admin/review/editlog/{edit}/", ADMIN),
    Url("/admin/review/editlog/{edit}/change/", ADMIN, NOBODY),
    Url("/admin/review/editlog/{edit}/history/", ADMIN),
    Url("/admin/review/editlog/{edit}/delete/", NOBODY),
]
