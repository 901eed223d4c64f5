"""A corpus's own checks. Their queries are anyone's, so the solver runs them, within a budget."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from conversion.diagnosis.checks.declared import QueryCheck
from conversion.diagnosis.checks.violation import Violation
from conversion.errors import InputError
from conversion.files.text import decode
from conversion.query import Index, Match, QueryError, RunawayError, Search
from conversion.query.index import composed
from conversion.schemes.scheme import Scheme
from conversion.schemes.toml_values import toml_value
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Sentence

PREFIX = "standing:"  # of their findings' codes, which so differ from all others
MAX_CHECKS, MAX_CODE, MAX_FILE_BYTES = 100, 30, 2**20
_SECONDS, _SECONDS_A_SENTENCE = 2.0, 0.001


class _CheckFile(Struct, forbid_unknown_fields=True):
    check: list[QueryCheck]


def check_code(code: str) -> None:
    if not re.fullmatch(rf"[\w-]{{1,{MAX_CODE}}}", code):
        raise InputError(f"A code has up to {MAX_CODE} letters, digits and hyphens.")


def check_nodes(check: QueryCheck) -> None:
    names = [node.name for node in check.parsed.nodes]
    for node in (check.node, *(node for step in check.replacements for node in step.nodes)):
        if node not in names:
            raise InputError(f"The query has no node {node}, only {', '.join(names)}.")


def load_checks(path: Path) -> list[QueryCheck]:
    with path.open("rb") as stream:
        data, file = stream.read(MAX_FILE_BYTES + 1), str(path)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"a file of checks can have at most {MAX_FILE_BYTES // 1024} KB", file)
    try:
        text = re.sub("\r\n?", "\n", composed(decode(data, file)))
        checks = msgspec.convert(tomllib.loads(text), _CheckFile).check
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"not a file of checks: {error}", file) from None
    if len(checks) > MAX_CHECKS:
        raise InputError(f"a file can have at most {MAX_CHECKS} checks", file)
    for number, check in enumerate(checks, 1):
        try:
            check_code(check.code)
            check_nodes(check)
        except InputError as error:
            raise InputError(f"check {number}: {error}", file) from None
    return checks


def write_checks(checks: Iterable[QueryCheck]) -> str:
    lines = ["# Standing checks, for `treebrowser audit --checks FILE`."]
    for check in checks:
        lines += ["", "[[check]]"]
        for key in ("code", "query", "node", "message"):
            lines.append(f"{key} = {toml_value(getattr(check, key))}")
        if check.repair:
            lines.append(f"repair = [{', '.join(map(toml_value, check.repair))}]")
    return "\n".join(lines) + "\n"


class StandingChecks:
    """Puts checks to batch after batch. One that takes too long is stopped, and the rest go on."""

    def __init__(self, checks: Iterable[QueryCheck], scheme: Scheme) -> None:
        self._checks = list(checks)
        self._searches = {check: Search(check.parsed, _SECONDS, scheme) for check in self._checks}
        self.stopped: dict[QueryCheck, str] = {}  # with the reason
        self.features: set[str] = set()  # of the sentences so far

    def violations(self, sentences: Sequence[Sentence]) -> list[list[Violation]]:
        found: list[list[Violation]] = [[] for _ in sentences]
        if not self._searches or not sentences:
            return found
        index = Index(sentences)
        self.features |= index.features
        for check, search in list(self._searches.items()):
            search.budget.seconds += _SECONDS_A_SENTENCE * len(sentences)
            try:
                numbers = search.sentences(index)
                matching = [sentences[n] for n in numbers]
                matches = search.matches(matching, check.named_nodes) if matching else []
            except RunawayError as error:
                self.stopped[check] = error.cause
                del self._searches[check]
                continue
            for n, own in zip(numbers, matches, strict=True):
                found[n] += _violations(check, Hierarchy(sentences[n]), own)
        return found

    def problems(self) -> Iterator[str]:
        """Of the checks that could not do their work on the sentences so far."""
        for check, reason in self.stopped.items():
            yield f"The check {check.code} was not applied to all sentences. {reason}"
        for check in self._checks:
            try:
                check.parsed.check_features(self.features)
            except QueryError as error:
                yield f"The check {check.code} may be misspelt. {error.cause}"


def _violations(check: QueryCheck, tree: Hierarchy, matches: list[Match]) -> list[Violation]:
    """One for each node at fault, with no repair where its matches would give different ones."""
    by_node = defaultdict[str, list[Match]](list)
    for match in matches:
        if check.node in match:
            by_node[match[check.node].id].append(match)
    found = []
    for first, *others in by_node.values():
        violation = check.violation(tree, first)
        agreed = all(check.edits(other) == violation.edits for other in others)
        edits = violation.edits if agreed else ()
        found.append(violation._replace(code=PREFIX + check.code, precision=1, edits=edits))
    return found
