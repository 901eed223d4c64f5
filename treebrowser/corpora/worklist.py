"""Lists of sentences to work through. A list is named by a query string, so it has a URL."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, Protocol
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery

from conversion.query import RunawayError, Search, focus, parse
from treebrowser.corpora.models import Corpus, StoredFailure, StoredSentence
from treebrowser.ui.paging import PAGE_SIZE, as_number

STATUSES = {
    "all": "All",
    "failing": "Failing",
    "converting": "Converting",
    "proposed": "Proposed",
    "parsed": "Proposed and accepted",
    "edited": "Edited",
    "elliptical": "Elliptical",
    "assigned": "Assigned to me",
    "returned": "Sent back",
    "approved": "Approved",
    "accepted": "Accepted",
    "aside": "Set aside",
}


class Keys(Protocol):
    """Sentence keys in order. `key` need not be among them; 0 is before all."""

    def count(self) -> int: ...
    def after(self, key: int, most: int | None) -> list[int]: ...
    def before(self, key: int) -> int | None: ...
    def position(self, key: int) -> int | None: ...


class _QueriedKeys:
    """In the text's order."""

    def __init__(self, rows: QuerySet[Any], field: str = "pk") -> None:
        self._keys = rows.values_list(field, flat=True).order_by("place")

    def count(self) -> int:
        return self._keys.count()

    def after(self, key: int, most: int | None) -> list[int]:
        return list((self._where("gt", key) if key else self._keys)[:most])

    def before(self, key: int) -> int | None:
        return self._where("lt", key).last()

    def position(self, key: int) -> int | None:
        return self._where("lte", key).count() if self._where("exact", key).exists() else None

    def _where(self, comparison: str, key: int) -> QuerySet[Any, int]:
        place = StoredSentence.objects.filter(pk=key).values("place")
        return self._keys.filter(**{f"place__{comparison}": Subquery(place)})


class _KeysByCertainty:
    """The least sure first. An edit leaves a sentence's certainty, and so its turn, as it is."""

    def __init__(self, rows: QuerySet[StoredSentence]) -> None:
        self._keys = rows.values_list("pk", flat=True).order_by("certainty", "place")

    def count(self) -> int:
        return self._keys.count()

    def after(self, key: int, most: int | None) -> list[int]:
        parts = self._beside("gt", key) or [self._keys]
        return [found for part in parts for found in part[:most]][:most]

    def before(self, key: int) -> int | None:
        return next(filter(None, (part.last() for part in self._beside("lt", key))), None)

    def position(self, key: int) -> int | None:
        if not self._keys.filter(pk=key).exists():
            return None
        return 1 + sum(part.count() for part in self._beside("lt", key))

    def _beside(self, comparison: str, key: int) -> list[QuerySet[Any, int]]:
        """Those as sure, and then the others: each is one stretch of the index."""
        parsed = StoredSentence.objects.filter(pk=key, certainty__isnull=False)
        if (found := parsed.values_list("certainty", "place").first()) is None:
            return []
        certainty, place = found
        return [
            self._keys.filter(certainty=certainty, **{f"place__{comparison}": place}),
            self._keys.filter(**{f"certainty__{comparison}": certainty}),
        ]


class _ListedKeys:
    def __init__(self, keys: list[int]) -> None:
        self._keys = keys

    def count(self) -> int:
        return len(self._keys)

    def after(self, key: int, most: int | None) -> list[int]:
        return self._keys[self.position(key) or 0 :][:most]

    def before(self, key: int) -> int | None:
        position = self.position(key) or 0
        return self._keys[position - 2] if position > 1 else None

    def position(self, key: int) -> int | None:
        return self._keys.index(key) + 1 if key in self._keys else None


class Worklist:
    def __init__(
        self, corpus: Corpus, user: User, parameters: Mapping[str, Any], default: str = "all"
    ) -> None:
        self.corpus, self.user = corpus, user
        self.code: str = parameters.get("code", "").replace("\0", "")
        self.category: str = parameters.get("category", "").replace("\0", "")
        self.status: str = parameters["status"] if parameters.get("status") in STATUSES else default
        if self.code or self.category:
            self.status = "failing"
        self.order = "unsure" * (self.status == "proposed" and parameters.get("order") == "unsure")
        chosen = as_number(parameters.get("selection", ""))
        self.selection = corpus.selections.filter(pk=chosen).first() if chosen else None
        self.beside = as_number(parameters.get("beside", ""))  # a corpus to compare sentences with

    @property
    def title(self) -> str:
        failure = " ".join(filter(None, [self.category, self.code]))
        return self.selection.title if self.selection else failure or STATUSES[self.status]

    @property
    def parameters(self) -> dict[str, str]:
        """What a sentence's page needs to go on through this list."""
        if self.selection:
            beside = {"beside": str(self.beside)} if self.beside else {}
            return {"selection": str(self.selection.pk)} | beside
        status = "" if self.status in ("all", "failing") else self.status
        chosen = {
            "status": status,
            "code": self.code,
            "category": self.category,
            "order": self.order,
        }
        return {name: value for name, value in chosen.items() if value}

    @property
    def query(self) -> str:
        return urlencode(self.parameters)

    @cached_property
    def parts(self) -> list[Keys]:
        """All sentences are listed in two parts, the failing ones first."""
        if self.selection:
            removed = {*self.corpus.all_sentences.filter(removed=True).values_list("pk", flat=True)}
            return [_ListedKeys([key for key in self.selection.keys if key not in removed])]
        if self.status == "all":
            return [self._keys("failing"), self._keys("not failing")]
        if self.order:
            return [_KeysByCertainty(self.corpus.proposed_sentences())]
        return [self._keys(self.status)]

    def matched_node(self, sentence: StoredSentence) -> str:
        """Where this lists the matches of a search, or other nodes."""
        if self.selection and self.selection.query:
            with suppress(RunawayError):
                search = Search(parse(self.selection.query), 1, self.corpus.rules.scheme)
                return focus(search.matches([sentence.tree], most=1)[0])
        return str(self.selection.nodes.get(str(sentence.pk), "")) if self.selection else ""

    def keys(self) -> list[int]:
        return [key for part in self.parts for key in part.after(0, None)]

    def page(self, cursor: str) -> tuple[list[StoredSentence], str | None]:
        """A cursor is a part's number and the last key shown of it, as in "0.1234"."""
        first, last = (as_number(text) or 0 for text in cursor.partition(".")[::2])
        found: list[tuple[int, int]] = []
        for number, part in enumerate(self.parts):
            if number >= first and (room := PAGE_SIZE + 1 - len(found)):
                found += [(number, key) for key in part.after(last if number == first else 0, room)]
        keys = [key for _, key in found[:PAGE_SIZE]]
        rows = StoredSentence.objects.select_related("assignee").defer(*_DOCUMENTS).in_bulk(keys)
        following = "{}.{}".format(*found[PAGE_SIZE - 1]) if len(found) > PAGE_SIZE else None
        return [rows[key] for key in keys if key in rows], following

    def round_from(self, start: int) -> Iterator[list[int]]:
        """All keys but `start`, a few at a time: those after it, then those before."""
        part = self.parts[0]
        for first in dict.fromkeys([start, 0]):
            while keys := part.after(first, PAGE_SIZE):
                yield [key for key in keys if key != start]
                first = keys[-1]

    def counts(self) -> dict[str, int]:
        """Of each status. None of these reads all sentences."""
        total = self.corpus.sentence_count()
        counts = {"all": total, "converting": total - self.corpus.failing_count()}
        return {s: counts[s] if s in counts else self._keys(s).count() for s in STATUSES}

    def failure_kinds(self) -> list[tuple[str, str, int]]:
        """Code, category and number of failures, the commonest first."""
        kinds = self._open_failures().values_list("code", "category").annotate(found=Count("code"))
        return list(kinds.order_by("-found", "code", "category"))

    def _open_failures(self) -> QuerySet[StoredFailure]:
        return self.corpus.failures().exclude(sentence__in=self._aside().values("pk"))

    def _aside(self) -> QuerySet[StoredSentence]:
        return self.corpus.sentences().filter(aside_reason__gt="")

    def _keys(self, status: str) -> Keys:
        sentences = self.corpus.sentences()
        match status:
            case "failing":
                wanted = {"code": self.code, "category": self.category}
                rows = self._open_failures().filter(**{k: v for k, v in wanted.items() if v})
                return _QueriedKeys(rows.distinct(), "sentence_id")
            case "elliptical":
                return _QueriedKeys(self.corpus.attempts().filter(elliptical=True), "sentence_id")
            case "converting" | "not failing":
                own = self.corpus.failures().filter(sentence=OuterRef("pk"))
                if status == "not failing":
                    own = own.exclude(sentence__in=self._aside().values("pk"))
                sentences = sentences.filter(~Exists(own))
            case "proposed":
                sentences = self.corpus.proposed_sentences()
            case "parsed":
                sentences = self.corpus.gold_sentences().filter(certainty__isnull=False)
            case "edited":
                sentences = sentences.filter(edited=True)
            case "assigned":
                sentences = sentences.filter(assignee=self.user)
            case "aside":
                sentences = self._aside()
            case _:
                sentences = sentences.filter(verdict=status, verdict_by__isnull=False)
        return _QueriedKeys(sentences)


_DOCUMENTS = ("tree_document", "original_document", "record_document", "parse_document")
