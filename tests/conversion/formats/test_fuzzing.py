"""Any input gives sentences or a message with file and line. FUZZ_ROUNDS=100000 runs at length."""

import gzip
import io
import os
import re
import zipfile
from contextlib import suppress
from random import Random

import pytest

from conversion.converter import convert
from conversion.corrections.applying import FactRefusedError, apply_facts
from conversion.corrections.facts import SentenceKey
from conversion.corrections.files import Corrections
from conversion.errors import InputError
from conversion.formats import DEPENDENCY_FORMATS, TREE_WRITERS
from conversion.formats.reading import read_sentences
from conversion.schemes.rulefiles import load_rules
from tests.graphs import random_sentence
from tests.random_edits import randomly_edited
from tests.treefiles import SAMPLES, XML, corrections_file, saved, written

ROUNDS = range(int(os.environ.get("FUZZ_ROUNDS", "250")))
RULES = load_rules("tiger")
SPLINTERS = [
    *"()<>\"'&#%=:-,.[]\\\t\n\r \0ä²\u2028\x85\ufeff", "%%", "#500", "#EOS", "#BOS 9", "-1", "0",
    "<s>", "</s>", "<s/>", "<!--", "<t/>", "<nt/>", "<edge/>", "<secedge/>", "<graph/>",
    "VROOT", "9" * 5000, "",
]  # fmt: skip


def mutated(random, text):
    """Works on words and whole tags as well as characters, so that much of it stays readable."""
    pattern = random.choice([r"\w+|\W", r"\w+|\W", r"<[^<>]*>|\([^()]*\)|[^<(\n]*\n?|.", r".*\n?"])
    pieces = re.findall(pattern, text)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(pieces))
        other = random.choice(random.choice([SPLINTERS, pieces, pieces]))
        pieces[at] = random.choice([other, other + pieces[at], ""])
    return "".join(pieces[: random.randrange(len(pieces))] if random.random() < 0.05 else pieces)


@pytest.mark.parametrize("name", SAMPLES)
def test_tree_files(tmp_path, name):
    readable = 0
    for seed in ROUNDS:
        random = Random(seed)
        text = mutated(random, SAMPLES[name])
        path = saved(tmp_path, text.encode(random.choice(["utf-8"] * 9 + ["latin-1"]), "replace"))
        try:
            sentences = list(read_sentences([path]))
        except InputError as error:
            assert error.file == path.name, seed  # noqa: PT017
            assert 1 <= error.line <= len(re.findall("[\r\n]", text)) + 1, seed  # noqa: PT017
            continue
        readable += 1
        for sentence in sentences:
            if not (conversion := convert(sentence, RULES)).failures:
                DEPENDENCY_FORMATS["conllu"].write(
                    sentence, conversion.dependencies, conversion.scheme
                )
        for to in TREE_WRITERS:
            data, _ = written([path], to, lambda s, r=random: r.choice([s, randomly_edited(r, s)]))
            assert len(list(read_sentences([saved(tmp_path, data, "out")]))) == len(sentences), seed
    assert 0 < readable < len(ROUNDS)


def test_packed_files(tmp_path):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("ä.xml"), XML, zipfile.ZIP_DEFLATED)
    for seed in ROUNDS:
        random = Random(seed)
        data = bytearray(random.choice([buffer.getvalue(), gzip.compress(XML.encode(), mtime=0)]))
        for _ in range(random.randint(1, 3)):
            data[random.randint(-90, 50)] = random.choice(
                [0, 1, 12, 14, 255, random.randrange(256)]
            )
        with suppress(InputError):
            assert len(list(read_sentences([saved(tmp_path, bytes(data))]))) == 2, seed


def test_corrections_files():
    for seed in ROUNDS:
        random, key, corrections = Random(seed), SentenceKey("s1"), Corrections()
        sentence = random_sentence(random, broken=seed % 2)
        data = corrections_file([(key, sentence, randomly_edited(random, sentence, 12))])
        text = data.decode("latin-1")
        try:
            corrections.add(mutated(random, text), "f.pl")
        except InputError as error:
            assert (error.file, error.line > 0) == ("f.pl", True), seed  # noqa: PT017
            continue
        with suppress(FactRefusedError):
            convert(apply_facts(corrections.facts(key), sentence, sentence).sentence, RULES)
