"""Small files in each tree format, and ways to read and write them, for tests."""

import io

from conversion.corrections.writing import write_corrections
from conversion.edits import perform
from conversion.files.sources import find_sources
from conversion.formats.reading import numbered_records, open_tree_files, read_record
from conversion.formats.writing import Entry, write_trees
from conversion.progress import SILENT

XML = """\
<?xml version='1.0' encoding='UTF-8'?>
<!-- a sample -->
<corpus id="sample">
<head><meta><name>Sample</name></meta><annotation><value name="--"/></annotation></head>
<body>
<subcorpus name="first">
<s id="s1" source='letter'>
  <graph root="s1_501">
    <terminals>
      <t id="s1_1" word="Die" lemma="der" pos="ART" morph="Nom.Sg.Fem" />
      <t word='K&#228;tzin'  pos='NN' id='s1_2' lemma="Kätzin" morph="Nom.Sg.Fem" type="animal"/>
      <t id="s1_3" word="döst" lemma="dösen" pos="VVFIN" morph="3.Sg.Pres.Ind" />
      <t id="s1_4" word="." lemma="--" pos="$." morph="--" />
    </terminals>
    <nonterminals>
      <nt id="s1_500" cat="NP">
        <edge label="NK" idref="s1_1" />
        <edge label="NK" idref="s1_2" checked="yes" />
        <secedge label="OA" idref="s1_501" />
      </nt>
      <!-- <s> in a comment -->
      <nt id="s1_501" cat="S">
        <edge label="SB" idref="s1_500" />
        <edge label="HD" idref="s1_3" />
      </nt>
    </nonterminals>
  </graph>
  <sem>
    <fe name="Sleeper">
      <fenode idref="s1_500"/>
      <fenode idref="s1_3"/>
    </fe>
  </sem>
</s>
</subcorpus>
<s id="s2"><graph root="s2_VROOT"><terminals><t id="s2_1" word="Grüß" lemma="grüßen" pos="VVIMP"/>\
<t id="s2_2" word="(" lemma="--" pos="$("/></terminals><nonterminals><nt id="s2_500" cat="S">\
<edge label="HD" idref="s2_1"/></nt><nt id="s2_VROOT" cat="VROOT"><edge label="--" idref="s2_500"/>\
<edge label="--" idref="s2_2"/></nt></nonterminals></graph></s>
</body>
</corpus>
"""
EXPORT = """\
%% a sample
#FORMAT 4
#BOT ORIGIN
0\tletter
#EOT ORIGIN
#BOS 1 2 899973978 0 %% first
Die\t\tder\tART\tNom.Sg.Fem\tNK\t500
Kätzin\t\tKätzin\tNN\tNom.Sg.Fem\tNK\t500\t%% rare
%% between the words
döst    dösen   VVFIN   3.Sg.Pres.Ind   HD   501
.\t\t--\t$.\t--\t--\t0
#500\t\t--\tNP\t--\tSB\t501\tOA\t501
#501\t\t--\tS\t--\t--\t0
#EOS 1

#BOS 2 2 899973978 0
Grüß\tgrüßen\tVVIMP\t--\tHD\t500
(\t--\t$(\t--\t--\t0
#500\t--\tS\t--\t--\t0
#EOS 2
%% the end
"""
PENN = """\
( (S (NP-SB (ART-NK Die)
            (NN-NK Kätzin))
     (VVFIN-HD döst))
  ($. .))
(VROOT:--(S:--(VVIMP:HD Grüß))($(:-- ())
"""
DISCBRACKET = """\
(ROOT (S (NP-SB (ART-NK 0=Die) (NN-NK 1=Kätzin)) (VVFIN-HD 2=döst)) ($. 3=.))\tfirst
(ROOT ($[ 1=-LRB-) (S (VVIMP-HD 0=Grüß)))
"""
SAMPLES = {"tigerxml": XML, "export": EXPORT, "brackets": PENN, "discbracket": DISCBRACKET}


def saved(folder, content, name="trees"):
    path = folder / name
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def files(tmp_path, *texts):
    return [saved(tmp_path, text, f"in{n}") for n, text in enumerate(texts)]


def written(paths, to, edit=lambda sentence: None):
    """The files in the format `to`, and its losses. `edit` gives a sentence's new tree, if any."""
    files, out = open_tree_files(find_sources(paths)), io.BytesIO()
    entries = (
        Entry(file, record, edit(read_record(record)))
        for file, record in numbered_records(files, SILENT, "")
    )
    losses = write_trees(files, entries, to, "test", out)
    return out.getvalue(), losses


def editing(sentence_id, *edits):
    return lambda sentence: (
        perform(sentence, edits).sentence if sentence.id == sentence_id else None
    )


def shape(sentence):
    """What every format holds of a tree, whatever its ids."""
    words = {None: []} | {phrase.id: [] for phrase in sentence.phrases}

    def path(node):
        above = []
        while node.parent:
            node = sentence.find(node.parent)
            above.append(node)
        return above

    for position, token in enumerate(sentence.tokens):
        for phrase in path(token):
            words[phrase.id].append(position)
    return [
        (
            token.form,
            token.tag,
            token.label,
            [(p.category, p.label, words[p.id]) for p in path(token)],
        )
        for token in sentence.tokens
    ]


def corrections_file(changed, progress=SILENT):
    write_corrections(changed, out := io.BytesIO(), progress)
    return out.getvalue()
