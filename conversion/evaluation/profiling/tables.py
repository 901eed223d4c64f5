"""Profiles as the paper's Tables 1 and 5 to 8."""

from collections.abc import Container, Mapping
from heapq import nsmallest
from typing import NamedTuple

from conversion.evaluation.profiling.profiles import Counted, Profile
from conversion.evaluation.scoring.scores import percent
from conversion.tables import Cell, Table

Figures = dict[str, int | float | None]


class Statistic(NamedTuple):
    title: str
    figure: str
    counts: Counted | None = None  # what it counts, if those tokens' sentences can be opened


class PaperTable(NamedTuple):
    number: int
    title: str
    columns: list[Statistic]
    charted: Statistic

    def table(self, rows: Mapping[str, Figures]) -> Table:
        cells: list[list[Cell]] = [
            [name, *(found[column.figure] for column in self.columns)]
            for name, found in rows.items()
        ]
        return Table(self.title, ["Corpus", *(column.title for column in self.columns)], cells)


PAPER_TABLES = [
    PaperTable(1, "Size", [
        Statistic("Sentences", "sentences"),
        Statistic("Tokens", "tokens"),
        Statistic("Tokens per sentence", "tokens_per_sentence"),
    ], charted=Statistic("Sentences", "sentences")),
    PaperTable(5, "Unknown forms", [
        Statistic("Unknown tokens", "oov_tokens", "unknown"),
        Statistic("% of tokens", "oov_percent"),
        Statistic("Per sentence", "oov_per_sentence"),
    ], charted=Statistic("Share of tokens that are unknown", "oov_percent")),
    PaperTable(6, "Personal pronouns", [
        Statistic("1st & 2nd", "first_and_second_person", "first-and-second-person"),
        Statistic("3rd", "third_person", "third-person"),
        Statistic("% 1st & 2nd", "first_and_second_person_percent"),
        Statistic("% 3rd", "third_person_percent"),
    ], charted=Statistic("Share in the first or second person", "first_and_second_person_percent")),
    PaperTable(7, "Imperatives", [
        Statistic("Imperatives", "imperatives", "imperatives"),
        Statistic("% of verb forms", "imperatives_percent"),
    ], charted=Statistic("Share of verb forms", "imperatives_percent")),
    PaperTable(8, "Questions", [
        Statistic("Questions", "questions", "questions"),
        Statistic("% of sentences", "questions_percent"),
    ], charted=Statistic("Questions as a share of all sentences", "questions_percent")),
]  # fmt: skip
UNKNOWN_FORMS = PAPER_TABLES[1]


def figures(profile: Profile, known: Container[str] | None) -> Figures:
    """Without `known`, the reference's forms, the figures on unknown forms are None."""
    tokens, sentences, pronouns = profile.tokens, profile.sentences, profile.pronouns
    unknown = None if known is None else sum(profile.unknown_forms(known).values())
    return {
        "sentences": sentences,
        "tokens": tokens,
        "tokens_per_sentence": tokens / sentences,
        "oov_tokens": unknown,
        "oov_percent": None if unknown is None else percent(unknown, tokens),
        "oov_per_sentence": None if unknown is None else unknown / sentences,
        "first_and_second_person": profile.first_and_second_person,
        "third_person": profile.third_person,
        "first_and_second_person_percent": percent(profile.first_and_second_person, pronouns),
        "third_person_percent": percent(profile.third_person, pronouns),
        "verbs": profile.verbs,
        "imperatives": profile.imperatives,
        "imperatives_percent": percent(profile.imperatives, profile.verbs),
        "questions": profile.questions,
        "questions_percent": percent(profile.questions, sentences),
    }


def commonest_unknown(profile: Profile, known: Container[str], most: int) -> list[tuple[str, int]]:
    return nsmallest(
        most, profile.unknown_forms(known).items(), key=lambda pair: (-pair[1], pair[0])
    )


def unknown_table(name: str, forms: list[tuple[str, int]]) -> Table:
    return Table(f"Commonest unknown forms in {name}", ["Form", "Tokens"], forms)
