"""How the user wants to see sentences. The page keeps that in a cookie, so every request knows."""

from typing import NamedTuple, get_args

from conversion.drawing import USUAL_LAYERS, Focus, Layer
from conversion.ud import supports_ud
from treebrowser.corpora.access import Request
from treebrowser.corpora.models import Corpus
from treebrowser.ui.paging import number_in

_BOUNDLESS = 10**9


class Option(NamedTuple):
    """It gets an entry in the menu under the picture, its key, and a line among the keys."""

    name: str
    title: str
    key: str


OPTIONS = (
    Option("phrases", "Phrases", "P"),
    Option("arcs", "Dependencies", "A"),
    Option("ud", "Universal Dependencies", "U"),
    Option("morphology", "Morphology", "V"),
    Option("lemmas", "Lemmas", "B"),
    Option("fields", "Topological fields", "v"),
)


def options_of(corpus: Corpus) -> list[Option]:
    return [option for option in OPTIONS if option.name != "ud" or supports_ud(corpus.rules)]


def chosen_options(request: Request) -> set[str]:
    """The cookie has those that the user has set, as in "lemmas.no-arcs".

    A link can turn one on for its page alone, as with `?show=ud`.
    """
    entries = request.COOKIES.get("display", "").split(".")
    offered = {"unfolded", *(option.name for option in options_of(request.corpus))}
    on = {name for name in (*USUAL_LAYERS, *entries) if f"no-{name}" not in entries}
    return offered & on.union(request.GET.getlist("show"))


def chosen_layers(request: Request) -> set[Layer]:
    return set(get_args(Layer)) & chosen_options(request)


def focus_in(request: Request, changed: list[str]) -> Focus:
    """The page's script names its selection and the size of its canvas."""
    folds = "unfolded" not in chosen_options(request)
    width, height = (
        (folds and number_in(request, side)) or _BOUNDLESS for side in ("width", "height")
    )
    nodes = [*changed, *request.GET.getlist("focus")]
    return Focus(nodes, width, height, request.GET.get("centre"))
