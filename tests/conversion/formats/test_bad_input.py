"""Bad input gets a message with file, line and cause; limits hold; XML reaches nothing."""

import gzip
import io
import socket
import struct
import subprocess
import sys
import tarfile
import zipfile

import pytest

from conversion import limits
from conversion.converter import convert
from conversion.errors import InputError
from conversion.files.sources import find_sources
from conversion.formats import TREE_WRITERS
from conversion.formats.inputs import open_sources
from conversion.formats.reading import read_sentences
from conversion.progress import Notes
from conversion.schemes.rulefiles import load_rules
from tests.conftest import ROOT
from tests.treefiles import EXPORT, PENN, XML, saved, written

PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


def message(*paths):
    with pytest.raises(InputError) as caught:
        list(read_sentences(paths))
    return str(caught.value)


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def tarred():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        member = tarfile.TarInfo("a.export")
        member.size = len(EXPORT.encode())
        archive.addfile(member, io.BytesIO(EXPORT.encode()))
    return buffer.getvalue()


CASES = {
    "f, line 1: the file is empty": b"\xef\xbb\xbf \n",
    "f, line 1: this is none of the tree formats": PICTURE,
    "f, line 1: the file has no sentences": "<corpus><body/></corpus>",
    "f, line 12: malformed XML: the file ends before": XML[: XML.index('word="döst"')],
    "f, line 37: malformed XML: the file ends before": XML.removesuffix("</corpus>\n"),
    "f, line 12: malformed XML: ": XML.replace('"döst"', '"d<st"'),
    "f, line 28: malformed XML: Namespace prefix x": XML.replace("<sem>", '<sem x:a="b">'),
    "f, line 14: malformed XML: Opening and ending tag": XML.replace("</terminals>\n", "</t>\n"),
    "f, line 35: malformed XML: Opening and ending tag": XML.replace("</subcorpus>", "</sub>"),
    "f, line 8: this <graph> is outside any <s>": XML.replace('<s id="s1"', "<x").replace(
        "</s>", "</x>", 1
    ),
    "f, line 11: this is not utf-8 text; state its encoding": XML.encode("latin-1"),
    "f, line 35: a subcorpus is in the file “b.xml”": XML.replace(
        "</subcorpus>", '</subcorpus><subcorpus name="b" external="file:b.xml"/>'
    ),
    "f, line 16: the file ends before this sentence's #EOS": EXPORT[: EXPORT.index("#EOS 2")],
    "f, line 15: a new sentence begins, but the one before": EXPORT.replace("#EOS 1\n", ""),
    "f, line 16: “Grüß grüßen VVIMP -- HD 500” is outside": EXPORT.replace(
        "#BOS 2 2 899973978 0\n", ""
    ),
    "f, line 17: expected word, lemma": EXPORT.replace("HD\t500", "HD\tS"),
    "f, line 17: this line has 5 columns": EXPORT.replace("grüßen\t", ""),
    "f, line 3: a NUL character": PENN.replace("döst", "d\0st"),
    "f, line 12: “#EOS 1” is outside any sentence": EXPORT.replace(
        "#EOT ORIGIN\n#BOS 1 2 899973978 0 %% first\n", ""
    ),
    "f, line 1: this is TüBa-D/Z's ExportXML": '<?xml version="1.0"?><exml-doc><body/></exml-doc>',
    "f/a, line 1: this is TüBa-D/Z's ExportXML": zipped(a="<exml-doc><body/></exml-doc>"),
    "f, line 1: this is TüBa-D/Z's older": '<corpus><sentence><word form="a" func="--"/>',
    "f, line 1: the tree that begins here lacks": PENN.replace("döst))", "döst)"),
    "f, line 5: a closing bracket too many": PENN.replace(
        "(VVIMP:HD Grüß))", "(VVIMP:HD Grüß)))))"
    ),
    "f, line 3: “sehr” has no tag of its own": PENN.replace("döst)", "döst) sehr"),
    "f, line 2: two words have the same position": "(S (A 0=a))\n(S (A 0=a) (B 0=b))",
    "f, line 1: the word “b” has no position": "(S (A 0=a) (B b))",
    "f: the packed file is damaged or cut off": gzip.compress(XML.encode(), mtime=0)[:-40],
    "f: the packed file is damaged or cut off (File is not": zipped(a=XML)[:-30],
    "f/a: the packed file is damaged": zipped(a=XML).replace(b"Sleeper", b"Sweeper"),
    "f: the archive has no files": zipped(),
    "f/photo: found no file in one of the tree formats": zipped(photo=PICTURE),
    "f: this is a tar archive": gzip.compress(tarred(), mtime=0),
}


@pytest.mark.parametrize("expected", CASES)
def test_says_file_line_and_cause(tmp_path, expected):
    assert message(saved(tmp_path, CASES[expected], "f")).startswith(expected)


@pytest.mark.parametrize("content", [b"", PICTURE, b"\0" * 100, b"junk" + XML.encode()])
def test_a_damaged_tree_file_in_a_folder_is_not_passed_over(tmp_path, content):
    saved(tmp_path, XML, "in/a.xml")
    saved(tmp_path, content, "in/b.xml")

    assert message(tmp_path / "in").startswith("b.xml, line 1: ")


def test_an_archive_with_a_password_says_so(tmp_path):
    data = bytearray(zipped(a=XML))
    data[data.index(b"PK\x01\x02") + 8] |= 1

    assert "needs a password" in message(saved(tmp_path, bytes(data)))


def test_a_broken_graph_does_not_stop_its_file(tmp_path):
    for text in (
        XML.replace('idref="s1_1"', 'idref="s1_9"'),
        EXPORT.replace("NK\t500", "NK\t599", 1),
    ):
        sentences = read_sentences([saved(tmp_path, text)])
        codes = [[f.code for f in convert(s, load_rules("tiger")).failures] for s in sentences]

        assert codes == [["broken-graph"], []]


@pytest.mark.parametrize(
    ("doctype", "reference"),
    [
        ('<!DOCTYPE corpus SYSTEM "{address}">', ""),
        ('<!DOCTYPE corpus SYSTEM "{address}">', "&secret;"),
        ('<!DOCTYPE corpus [<!ENTITY secret SYSTEM "{address}">]>', "&secret;"),
        ('<!DOCTYPE corpus [<!ENTITY % outer SYSTEM "{address}"> %outer;]>', "&secret;"),
    ],
)
@pytest.mark.parametrize("place", ["Sample", "<fenode", "Die"])
def test_entities_and_dtds_reach_no_file_or_network(tmp_path, doctype, reference, place):
    """Read as a DTD or as an entity, the file would make the reference legal."""
    is_entity = "ENTITY secret" in doctype
    secret = saved(tmp_path, "hidden" if is_entity else '<!ENTITY secret "hidden">', "secret")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for address in (secret.as_uri(), f"http://127.0.0.1:{server.getsockname()[1]}/"):
            text = XML.replace("<!-- a sample -->", doctype.format(address=address))
            path = saved(tmp_path, text.replace(place, reference + place))

            if reference:
                assert "malformed XML" in message(path)
            else:
                assert len(list(read_sentences([path]))) == 2
        with pytest.raises(BlockingIOError):
            server.accept()


def test_internal_entities_work_but_cannot_multiply(tmp_path):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    text = XML.replace("<!-- a sample -->", f'<!DOCTYPE corpus [<!ENTITY e0 "ö">{levels}]>')

    assert (
        next(read_sentences([saved(tmp_path, text.replace("döst", "d&e1;st"))])).text.count("ö")
        == 10
    )
    assert "amplification" in message(saved(tmp_path, text.replace("döst", "&e10;")))


def nested(depth):
    return "(NP-NK " * depth + "(NN-NK a)" + ")" * depth


def flat(words):
    return "(NP " + "(NN-NK a)" * words + ")"


@pytest.mark.parametrize("to", TREE_WRITERS)
def test_at_the_limits_everything_works(tmp_path, to):
    path = saved(tmp_path, nested(limits.MAX_DEPTH) + flat(limits.MAX_TOKENS))

    deep, long = read_sentences([saved(tmp_path, written([path], to)[0], "written")])

    assert (len(deep.phrases), len(long.tokens)) == (200, 1000)
    assert [convert(s, load_rules("tiger")).failures for s in (deep, long)] == [[], []]


def test_where_conll_is_read_too_the_limit_and_the_advice_are_the_same(tmp_path, monkeypatch):
    def refusal(*paths):
        with pytest.raises(InputError) as caught:
            open_sources(find_sources(paths), None, notes)
        return str(caught.value)

    notes, folder = Notes(), tmp_path / "folder"
    folder.mkdir()
    alpino = saved(folder, "<alpino_ds/>", "alpino.xml")
    assert refusal(folder) == "alpino.xml: found no file of CoNLL or of trees"
    assert "convert it to TIGER-XML" in notes.notes[0]
    with tarfile.open(tmp_path / "all.tar", "w") as archive:
        archive.add(alpino)
    assert "this is a tar archive" in refusal(tmp_path / "all.tar")
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 3_000)
    packed = gzip.compress(XML.encode())
    assert "too large" in refusal(*(saved(tmp_path, packed, name) for name in "abc"))


def test_the_size_limit_counts_unpacked_bytes_of_all_files(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 3_000)
    understated = gzip.compress(XML.encode() * 9) + gzip.compress(b" ")

    assert "too large" in message(saved(tmp_path, understated))
    assert "too large" in message(saved(tmp_path, zipped(a=understated)))
    packed = gzip.compress(XML.encode())
    assert "too large" in message(*(saved(tmp_path, packed, name) for name in "abc"))
    plain = [saved(tmp_path, XML, name) for name in "def"]
    assert len(list(read_sentences(plain))) == 3 * len(list(read_sentences(plain[:1])))


def _claims_to_be_large():
    data = bytearray(zipped(a=XML, b=XML))
    for at in (data.index(b"PK\x01\x02"), data.rindex(b"PK\x01\x02")):
        struct.pack_into("<I", data, at + 24, 2**30 + 1)
    return bytes(data)


PAST_THE_LIMITS = {
    "has 1,001 tokens; the limit is 1,000": lambda: flat(1001),
    "has phrases 201 deep; the limit is 200": lambda: nested(201),
    "the limit is 10,000": lambda: nested(500_000),
    "line 2: expected word": lambda: "#BOS 1\na" + " " * 2**22 + "b\n#EOS 1",
    "no sentence ends within": lambda: "<corpus><s>" + "<t/>" * 2**22,
    "the limit is 2 GiB": _claims_to_be_large,
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.parametrize("expected", PAST_THE_LIMITS)
def test_past_the_limits_comes_a_refusal_under_caps_on_memory_and_time(tmp_path, expected):
    path = saved(tmp_path, PAST_THE_LIMITS[expected]())
    capped = ["sh", "-c", 'ulimit -v 500000; ulimit -t 30; exec "$@"', "sh"]

    result = subprocess.run(
        [*capped, sys.executable, ROOT / "manage.py", "convert", path],
        capture_output=True,
        text=True,
    )

    assert (result.returncode, result.stdout) == (2, "")
    assert expected in result.stderr
