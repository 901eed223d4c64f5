import gzip
import io

import conllu
import pytest

from conversion.errors import InputError
from conversion.evaluation.spelling.decisions import doubts_file, read_decisions
from conversion.evaluation.spelling.normalizer import Normalizer
from conversion.evaluation.spelling.summary import Summary
from conversion.evaluation.spelling.tree_files import normalize_trees
from conversion.files.sources import find_sources
from conversion.formats.inputs import open_path
from conversion.formats.reading import read_sentences
from conversion.progress import SILENT
from tests.conll_files import conllx
from tests.trees import tiger_xml, tree

CONLLU = """\
# sent_id = fuer-1
# text = »Fuers GANZE«, ueberall
1\t»\t»\tPUNCT\t$(\t_\t4\tpunct\t_\tSpaceAfter=No
2-3\tFuers\t_\t_\t_\t_\t_\t_\t_\t_
2\tFuer\tfuer\tADP\tAPPR\t_\t4\tcase\t_\t_
3\tdas\tder\tDET\tART\t_\t4\tdet\t_\t_
4\tGANZE\tGanze\tNOUN\tNN\t_\t0\troot\t_\tSpaceAfter=No
5\t«\t«\tPUNCT\t$(\t_\t4\tpunct\t_\tSpaceAfter=No
6\t,\t,\tPUNCT\t$,\t_\t4\tpunct\t_\t_
7\tueberall\tueberall\tADV\tADV\t_\t4\tadvmod\t_\t_

"""


def test_conllu_keeps_all_but_its_forms_and_its_text(cli, write, tmp_path):
    result = cli("normalize", write("in.conllu", CONLLU.replace("\n", "\r\n")), "-o", "out")
    assert "Umlauts and ß: 2 changed" in result.stderr
    written = (tmp_path / "out").read_bytes().decode()
    assert written.count("\r\n") == CONLLU.count("\n")
    (before,), (after,) = conllu.parse(CONLLU), conllu.parse(written.replace("\r", ""))
    assert after.metadata == {"sent_id": "fuer-1", "text": "``Fürs Ganze'', überall"}
    assert " ".join(token["form"] for token in after) == "`` Fürs Für das Ganze '' , überall"
    assert [token | {"form": ""} for token in after] == [token | {"form": ""} for token in before]


def test_only_what_is_asked_for_changes(cli, write):
    file = write("in.conll", conllx("»/$( fuer/APPR ALLE/PIS"))
    assert cli("normalize", file, "--quotes").stdout == conllx("``/$( fuer/APPR ALLE/PIS")


def test_conll09_keeps_its_spaces(cli, write):
    row = "1  {}  fuer  _  APPR  _  _  _  0  _  --  _  _  _\n"
    assert cli("normalize", write("in", row.format("fuer"))).stdout == row.format("für")


@pytest.mark.parametrize(
    "frame",
    [
        tiger_xml(tree("[S {}/NN/SB lacht/VVFIN/HD ]")),
        "#BOS 1\n{}\tNN\t--\tSB\t500\nlacht\tVVFIN\t--\tHD\t500\n#500\tS\t--\t--\t0\n#EOS 1\n",
        "(VROOT (S (NN-SB 0={}) (VVFIN-HD 1=lacht)))\n",
        "( (S\n    (NN:SB {})\n    (VVFIN:HD lacht)))\n",
    ],
    ids=["tigerxml", "export", "discbracket", "brackets"],
)
def test_tree_files_keep_all_but_their_forms(cli, write, tmp_path, frame):
    result = cli("normalize", write("in", frame.format("Baer")), "--umlauts", "-o", "out")
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "out").read_text("utf-8") == frame.format("Bär")
    assert [sentence.text for sentence in read_sentences([tmp_path / "out"])] == ["Bär lacht"]


def test_other_tools_files_are_kept_byte_for_byte_where_nothing_changes(shared):
    for path in sorted((shared / "formats").iterdir()):
        (file,), out = open_path(path, None, SILENT), io.BytesIO()
        summary = normalize_trees(file, lambda own: Normalizer([], own, {}, {}), out, SILENT)
        assert (out.getvalue(), summary.changes) == (path.read_bytes(), {}), path.name


def test_doubtful_forms_are_listed_once_and_decided_in_a_file(cli, write, tmp_path):
    file = write("in.conll", conllx("Mueller/NE lacht/VVFIN", "Mueller/NE"))
    first = cli("normalize", file, "--doubtful", "doubts")
    assert "Mueller (2): Müller or Mueller" in first.stderr
    assert first.stdout.count("Müller") == 2
    _, row = (tmp_path / "doubts").read_text("utf-8").splitlines()
    assert row == "Mueller,Müller,Müller Mueller,2,Mueller lacht"
    write("doubts", row.replace(",Müller,", ",Mueller,"))
    second = cli("normalize", file, "--decisions", "doubts", "--doubtful", "doubts")
    assert second.stdout == file.read_text("utf-8")
    assert "Doubtful" not in second.stderr
    assert "Mueller,Mueller," in (tmp_path / "doubts").read_text("utf-8")


@pytest.mark.parametrize(
    "saved",
    [
        "form;decision\r\n;\r\n'-Baer;'-Bär;a, b\r\n".encode("cp1252"),
        '"-Baer"\t"-Bär"\n'.encode("utf-16"),
        "-Baer, -Ba\u0308r".encode(),
        "sep=;\r\nForm;Decision\r\n-Baer;-Bär\r\noffen;\r\n".encode("cp1252"),
        "My list\n\noptions;decision;form\nx;-Bär;-Baer\n".encode(),
        '"form,decision,options"\r\n"\'-Baer,\'-Bär,""a, b"""\r\n'.encode("cp1252"),
        "form,decision,options;\r\n'-Baer,'-Baer,a;-Bär\r\n".encode(),
        "form,decision,options;\r\n'-Baer,'-Bär,a; b\r\n".encode(),
        'example,decision,form\n"a, b",-Bär,-Baer\n'.encode(),
        '-Baer;-Bär;"two\r\nlines; a ""note"""\r\n'.encode(),
    ],
    ids=range(10),
)
def test_decisions_as_spreadsheets_save_them(write, saved):
    assert read_decisions(find_sources([write("decisions", saved)]), None) == {"-Baer": "-Bär"}


def test_a_decision_must_be_a_spelling_of_its_form(cli, write, tmp_path):
    file, decisions = write("in.conll", conllx("Mueller/NE")), write("d", "\nMueller\tMeier\n")
    result = cli("normalize", file, "--decisions", decisions, "-o", "out")
    assert result.returncode == 2
    assert "line 2: the decision “Meier” is not a spelling of “Mueller”" in result.stderr
    assert not (tmp_path / "out").exists()


def test_what_a_spreadsheet_would_take_for_a_date_or_a_truth_value_is_guarded(write):
    decisions = {"FALSCH": "falsch", "3-MAI": "3-Mai"}
    written = doubts_file(Summary(), decisions)
    assert written.splitlines()[1:] == ["'FALSCH,'falsch", "'3-MAI,'3-Mai"]
    assert read_decisions(find_sources([write("decisions", written)]), None) == decisions


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"a" * 2**17, "line 1: the line has over"), (b"a,a\n" * (2**22 + 1), "the limit is 16 MiB")],
    ids=["long line", "many lines"],
)
def test_decisions_past_the_limits_are_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_decisions(find_sources([write("decisions", gzip.compress(content))]), None)


def test_acronyms_stay_where_the_tags_are_not_stts(cli, write):
    row = "1\t{}\t_\t{}\tNNP\t_\t0\troot\t_\t_\n\n"
    given = row.format("NDR", "PROPN") + row.format("ZDF", "_")
    assert cli("normalize", write("in", given), "--caps").stdout == given
