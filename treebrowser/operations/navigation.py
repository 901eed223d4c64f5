"""The one navigation: a corpus's sections, and the pages in each."""

from typing import NamedTuple

from treebrowser.corpora.models import Role


class Page(NamedTuple):
    label: str
    view: str  # its URL takes the corpus's key alone
    role: Role = Role.VIEWER
    also: tuple[str, ...] = ()  # the beginnings of other views' names that belong to this page
    jobs: tuple[str, ...] = ()  # the kinds of job that are started there

    def shows(self, view: str) -> bool:
        return view == self.view or view.startswith(self.also)


_FIELD_JOBS = "fields-derive", "fields-train", "fields-parse", "fields-test", "fields-compare"

SECTIONS: dict[str, list[Page]] = {
    "Repair": [
        Page("Sentences", "corpus", also=("sentence", "editor:", "exchange:learn_again")),
        Page("Groups", "findings:groups", also=("findings:group",)),
        Page("Findings", "findings:findings", also=("findings:audit",), jobs=("audit",)),
        Page("Corrections", "exchange:corrections", Role.ANNOTATOR, jobs=("plan-corrections",)),
        Page("Conflicts", "exchange:conflicts", also=("exchange:conflict",)),
    ],
    "Search": [
        Page("Search", "search:search", also=("search:",)),
        Page("Checks", "findings:checks", also=("findings:check",)),
    ],
    "Review": [
        Page("Queue", "review:queue", also=("review:repair",)),
        Page("Notes", "review:notes"),
        Page("Change sets", "corpora:change_sets", also=("corpora:change_set",)),
    ],
    "Statistics": [
        Page("Edits", "review:statistics"),
        Page("Failures", "review:failures"),
        Page("Log", "review:log"),
    ],
    "Export": [
        Page("Download", "exchange:export"),
        Page("Releases", "exchange:releases", also=("exchange:release",), jobs=("release",)),
    ],
    "Study": [
        Page("Profile", "studies:profile", also=("studies:profile_",)),
        Page("Normalise", "studies:normalize"),
        Page("Scores", "studies:scores", also=("studies:score",), jobs=("score",)),
        Page("Agreement", "studies:agreement", also=("studies:agreement_",)),
        Page("Baseline", "studies:baselines", also=("studies:baseline",), jobs=("baseline",)),
        Page("Fields", "studies:fields:index", also=("studies:fields:",), jobs=_FIELD_JOBS),
    ],
    "Settings": [
        Page("General", "corpora:settings", Role.OWNER, ("corpora:delete",)),
        Page(
            "Add files",
            "exchange:add_files",
            Role.OWNER,
            ("exchange:choose_teacher",),
            jobs=("add-files",),
        ),
        Page("New version", "exchange:update", Role.OWNER, jobs=("plan-update",)),
        Page("Members", "accounts:members", Role.OWNER, ("accounts:remove",)),
        Page("Rules", "rules:rules", also=("rules:edit", "rules:switch", "rules:versions")),
        Page("Scheme", "rules:scheme"),
    ],
}
PAGES = [page for pages in SECTIONS.values() for page in pages]
