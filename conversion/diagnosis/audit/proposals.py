"""Likelier values as edits, each with its evidence and the places that it rests on."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from conversion.diagnosis.arrays import Floats
from conversion.diagnosis.classifier import Classifier
from conversion.diagnosis.evidence import WORDINGS, Evidence, explain
from conversion.diagnosis.nodes import node_at
from conversion.diagnosis.placements import Placements
from conversion.diagnosis.survey import Survey
from conversion.diagnosis.targets import ATTACHMENT
from conversion.edits import Reattach, SetCategory, SetLabel, SetPos
from conversion.trees.sentence import Sentence

_MOST_EXAMPLES = 3
_FOR_A_VARIATION = 1.0  # of two ways to annotate the same words, one is likely to be wrong


class Example(NamedTuple):
    number: int  # of its sentence in the survey
    sentence: str
    node: str


class Proposal(NamedTuple):
    edit: SetPos | SetCategory | SetLabel | Reattach
    odds: float
    code: str
    evidence: str
    examples: list[Example]


def is_statistical(code: str) -> bool:
    """Other codes are those of scheme checks."""
    return code == "variation" or code.startswith("improbable-")


def proposals(
    classifier: Classifier, proposed: Placements, odds: Floats, survey: Survey
) -> list[Proposal]:
    nodes, target = survey.nodes, classifier.target

    @lru_cache(maxsize=1024)
    def sentence_at(index: int) -> Sentence:
        return survey.converting[index].sentence

    @lru_cache(maxsize=2**16)
    def place(row: int) -> Example:
        index, offset = nodes.locate(row)
        sentence = sentence_at(index)
        return Example(survey.converting[index].number, sentence.id, node_at(sentence, offset).id)

    sentences = map(sentence_at, nodes.sentence[proposed.node].tolist())
    evidence = explain(classifier, proposed, sentences, nodes.names, counted=True)
    agreeing = _agreeing_rows(classifier, survey, evidence)
    made = []
    for i, (row, coded) in enumerate(zip(proposed.node, target.values(proposed), strict=True)):
        value = place(proposed.parent[i]).node if target is ATTACHMENT else nodes.names[coded]
        text, wording, _ = evidence[i]
        code = "variation" if wording and wording.is_variation else f"improbable-{target.name}"
        others = [r for r in agreeing.get(evidence[i][1:], []) if r != row]
        examples = list({place(r).number: place(r) for r in others}.values())[:_MOST_EXAMPLES]
        edit = target.edit(place(row).node, value)
        its_odds = float(odds[i]) + _FOR_A_VARIATION * (code == "variation")
        made.append(Proposal(edit, its_odds, code, text, examples))
    return made


def _agreeing_rows(
    classifier: Classifier, survey: Survey, evidence: list[Evidence]
) -> dict[object, list[int]]:
    """For each wording and key, the first few nodes that were counted for it."""
    actual = Placements.actual(survey.nodes, classifier.target.rows(survey.nodes))
    found: dict[object, list[int]] = {}
    for wording in WORDINGS[classifier.target.name]:
        if wanted := {each.key for each in evidence if each.wording is wording}:
            keys = np.concatenate([part.keys(wording.template.event) for part in actual.parts()])
            pairs = np.sort(keys.astype(np.int64) << 31 | actual.node)
            for key in wanted:
                first = pairs[pairs.searchsorted(key << 31) :][: _MOST_EXAMPLES + 1].tolist()
                found[wording, key] = [pair - (key << 31) for pair in first if pair >> 31 == key]
    return found
