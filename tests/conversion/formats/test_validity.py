"""Our tree files as other tools demand them: declared, with valid ids, and each id once."""

import re
from random import Random

import conllu
import pytest
from lxml import etree

from conversion import edits
from conversion.formats.reading import read_sentences
from conversion.formats.tigerxml.ids import with_ids
from conversion.formats.uniqueness import MADE_UNIQUE
from tests.graphs import random_sentence
from tests.indexing import faults
from tests.random_edits import randomly_edited
from tests.treefiles import EXPORT, PENN, XML, editing, files, saved, shape, written
from tests.trees import tiger_xml, tree

DECLARED = """\
<corpus id="c">
<head>
  <annotation>
    <feature name="word" domain="T"/>
    <feature name="pos" domain="T">
      <value name="ADV">adverb</value>
      <value name="VVFIN"/>
    </feature>
    <feature name="cat" domain="NT"><value name="S"/></feature>
    <edgelabel><value name="--"/><value name="HD"/><value name="MO"/></edgelabel>
  </annotation>
</head>
<body>
<s id="s1"><graph root="s1_500"><terminals><t id="s1_1" word="So" pos="ADV"/>
<t id="s1_2" word="geht" pos="VVFIN"/><t id="s1_3" word="mehr" pos="ADV"/></terminals>
<nonterminals><nt id="s1_500" cat="S"><edge label="MO" idref="s1_1"/><edge label="HD" idref="s1_2"/>
<edge label="MO" idref="s1_3"/></nt></nonterminals></graph></s>
</body>
</corpus>
"""
VERSION_3 = "#FORMAT 3\n#BOT ORIGIN\n0\tx\n#EOT ORIGIN\n#BOS 1\nJa  ITJ  --  --  0 %% yes\n#EOS 1\n"


def read_back(tmp_path, data):
    return list(read_sentences([saved(tmp_path, data, "out")]))


def test_the_checks_find_what_they_are_for():
    assert faults(DECLARED) == []
    assert faults(DECLARED.replace('pos="VVFIN"', 'pos="X"')) == ["pos=X is not declared"]
    assert faults(DECLARED.replace('<t id="s1_3"', '<t id="s1"')) == ["s1 repeats", "s1_3 dangles"]


@pytest.mark.parametrize(
    "text",
    [
        EXPORT,
        PENN + '(())\nNo parse for: "a <b>"',
        "(S (NN-SB##lem=a|case=nom|cat=x|type=y## a) (AP##type=z## (X b)))",
        "#BOS 1a\nJa\tITJ\t--\t--\t0\tRE\t507\n#EOS 1a",
    ],
)
@pytest.mark.parametrize("name", ["2024 v3", "s1"])
def test_xml_from_another_format_can_be_indexed(cli, tmp_path, text, name):
    done = cli("convert", saved(tmp_path, text, name), "--to", "tigerxml")

    assert faults(done.stdout.encode()) == []
    assert ("secondary edges to nothing (1)" in done.stderr) == ("507" in text)


def test_what_an_edit_brings_in_is_declared(tmp_path):
    action = [
        edits.SetPos("s1_3", "PIS"),
        edits.SetLemma("s1_2", "gehen"),
        edits.IntroduceNode("s1_501", "NP", "s1_500", "SB"),
        edits.Reattach("s1_3", "s1_501"),
        edits.AddSecondary("s1_1", "s1_501", "NK"),
        edits.SetHead("s1_501", "s1_3", only_resolving=True),
        edits.AllowRoots(),
    ]

    data, _ = written(files(tmp_path, DECLARED), "tigerxml", editing("s1", *action))

    assert faults(data) == []
    assert b'      <value name="VVFIN"/>\n      <value name="PIS"/>\n    </feature>' in data


def test_a_feature_that_takes_any_value_stays_so(tmp_path):
    text = re.sub(r'<value name="(ADV|VVFIN)".*', "", DECLARED)

    data, _ = written(files(tmp_path, text), "tigerxml", editing("s1", edits.SetPos("s1_3", "PIS")))

    assert data.decode() == text.replace('"mehr" pos="ADV"', '"mehr" pos="PIS"')


def test_discontinuous_follows_the_edits(tmp_path):
    apart = [edits.IntroduceNode("n", "AVP"), *(edits.Reattach(f"s1_{n}", "n") for n in (1, 3))]

    data, _ = written(files(tmp_path, DECLARED), "tigerxml", editing("s1", *apart))
    again, _ = written(files(tmp_path, data), "tigerxml", editing("s1", edits.RemoveNode("n")))

    assert (b'discontinuous="true"' in data, b"discontinuous" in again) == (True, False)


def test_the_attributes_of_the_first_version_are_read_and_respelled(tmp_path):
    former = DECLARED.replace('<s id="s1"', '<s id="s1" treebrowser-roots="several"')
    paths = files(tmp_path, former.replace('cat="S"', 'cat="S" treebrowser-head-resolving="s1_1"'))
    edited = written(paths, "tigerxml", editing("s1", edits.SetForm("s1_1", "Nun")))[0]
    joined = written(paths * 2, "tigerxml")[0]

    assert faults(edited) == faults(joined) == []
    for data in (paths[0].read_bytes(), edited, joined):
        for sentence in read_back(tmp_path, data):
            (phrase,) = sentence.phrases
            assert (sentence.roots_allowed, phrase.head_only_resolving) == (True, True)
            assert phrase.head == sentence.tokens[0].id


@pytest.mark.parametrize("seed", range(3))
def test_edited_and_joined_random_trees_can_be_indexed(tmp_path, seed):
    random = Random(seed)
    sentences = iter([random_sentence(random, f"s{n}", broken=False) for n in range(1, 61)])
    first = written(files(tmp_path, "(X x)\n" * 60), "tigerxml", lambda _: next(sentences))[0]

    for texts in ([first], [DECLARED, first, EXPORT], [PENN, first, first]):
        data, _ = written(files(tmp_path, *texts), "tigerxml", lambda s: randomly_edited(random, s))

        assert faults(data) == []


def test_joined_xml_declares_what_any_file_declares(tmp_path):
    second = DECLARED.replace('<value name="S"/>', '<value name="S"/><value name="CS"/>')

    root = etree.fromstring(written(files(tmp_path, DECLARED, second), "tigerxml")[0])

    assert root.xpath("head//feature[@name='cat']/value/@name") == ["S", "CS"]


def test_a_joined_header_is_in_the_order_of_the_schema(tmp_path):
    first = DECLARED.replace("<head>", "<head><meta><format>a</format><name>b</name></meta>")

    assert faults(written(files(tmp_path, first, DECLARED), "tigerxml")[0]) == []


def test_only_repeats_get_new_ids_in_xml_and_references_follow(tmp_path):
    later = tiger_xml(tree("a/XY", "s1-2"))
    same_nodes = DECLARED.replace('<s id="s1"', '<s id="other"')

    data, losses = written(files(tmp_path, XML, XML, later, same_nodes), "tigerxml")

    back = read_back(tmp_path, data)
    assert [s.id for s in back] == ["s1", "s2", "s1-3", "s2-2", "s1-2", "other"]
    assert [node.id for node in back[2].phrases] == ["s1-3_500", "s1-3_501"]
    assert etree.fromstring(data).xpath("//fenode/@idref")[2:] == ["s1-3_500", "s1-3_3"]
    assert [fault for fault in faults(data) if re.search("repeats|dangles", fault)] == []
    assert losses[MADE_UNIQUE] == 3


def test_joined_export_has_one_format_line_one_layout_and_no_number_twice(tmp_path):
    named = tiger_xml(tree("a/XY", "seg"), tree("b/XY", "seg"))
    paths = files(tmp_path, named, EXPORT, VERSION_3, "#BOS 7\nb\tXY\t--\t--\t0\n#EOS 7")

    data, losses = written(paths, "export")

    text, back = data.decode(), read_back(tmp_path, data)
    numbers = re.findall(r"(?m)^#BOS (\d+)", text)
    assert (text[:10], text.count("#FORMAT")) == ("#FORMAT 4\n", 1)
    assert numbers == re.findall(r"(?m)^#EOS (\d+)", text) == ["8", "9", "1", "2", "10", "7"]
    assert [s.id for s in back] == ["seg", "seg-2", "s1", "s2", "s10", "s7"]
    assert list(map(shape, back)) == list(map(shape, read_sentences(paths)))
    assert "\nJa\t--\tITJ\t--\t--\t0 %% yes\n" in text
    assert ("\n#BOT" in text, losses[MADE_UNIQUE]) == (False, 2)


def test_joined_files_of_version_3_stay_so(tmp_path):
    data, _ = written(files(tmp_path, VERSION_3, VERSION_3.replace("OS 1", "OS 2")), "export")

    assert data.decode().startswith(VERSION_3 + "%% #BOT ORIGIN\n")
    assert data.count(b"Ja  ITJ  --  --  0") == 2


def test_conllu_has_each_id_once(cli, tmp_path):
    later = tiger_xml(tree("[S #/XY/HD sent_id/XY/MO =/XY/MO s1/XY/MO ]", "s1-2"))
    paths = files(tmp_path, EXPORT, XML, later)
    cli("import", *paths, "--corpus", "c")

    done = cli("convert", *paths, "--to", "conllu"), cli("export", "c", "--to", "conllu")

    ids = [sentence.metadata["sent_id"] for sentence in conllu.parse(done[0].stdout)]
    assert (ids, done[0].stdout) == (["s1", "s2", "s1-3", "s2-2", "s1-2"], done[1].stdout)
    assert all(f"{MADE_UNIQUE} (2)" in each.stderr for each in done)
    assert "# text = # sent_id = s1\n" in done[0].stdout


def test_discbracket_escapes_brackets_as_disco_dop_does(tmp_path):
    data, _ = written(files(tmp_path, "(S ($( -LRB-) (NN Chef(in)))"), "discbracket")

    assert data == b"(VROOT (S ($[ 0=#LRB#) (NN 1=Chef#LRB#in#RRB#)))\n"


def test_conllu_has_composed_letters(cli, tmp_path):
    path = saved(tmp_path, "(S (NN-SB Ha\u0308hne) (VVFIN-HD kra\u0308hen))")
    assert "# text = Hähne krähen\n1\tHähne\t" in cli("convert", path, "--to", "conllu").stdout


def test_a_word_that_looks_like_an_id_is_not_renamed():
    word = """<t word='a id="s1_1" ' id = 's1_1'/>"""
    assert with_ids(word, {"s1_1": "s2_1"}) == """<t word='a id="s1_1" ' id = "s2_1"/>"""


@pytest.mark.parametrize("ending", ["/>", "></secedge>"])
def test_joined_files_lose_a_secondary_edge_only_if_it_leads_to_nothing(tmp_path, ending):
    edges = "".join(f'\n<secedge label="MO" idref="{node}"{ending}' for node in ("s2_1", "s9_1"))
    linked = DECLARED.replace('word="So" pos="ADV"/>', f'word="So" pos="ADV">{edges}</t>')
    paths = files(tmp_path, linked, DECLARED.replace('"s1', '"s2'))

    data, losses = written(paths, "tigerxml")

    assert losses["secondary edges to nothing"] == 1
    assert [edge.parent for edge in read_back(tmp_path, data)[0].secondary_edges] == ["s2_1"]
    assert written(paths[:1], "tigerxml")[0] == linked.encode()
