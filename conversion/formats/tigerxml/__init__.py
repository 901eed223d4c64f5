"""TIGER-XML (Mengel & Lezius 2000)."""

from conversion.formats.base import TreeFormat, TreeWriter
from conversion.formats.tigerxml import (
    declarations,
    joining,
    layers,
    patcher,
    reader,
    splitter,
    writer,
)

FORMAT = TreeFormat(
    name="tigerxml",
    title="TIGER-XML",
    extensions=(".xml", ".tig"),
    recognises=splitter.recognises,
    split=splitter.split,
    read=reader.read,
    sentence_id=reader.sentence_id,
    count_extras=layers.count_extras,
    writer=TreeWriter(
        writer.render,
        patcher.patch,
        joining.XmlFrame,
        joining.is_attached,
        joining.detach,
        declarations.DeclaredEdits,
        splitter.is_root,
    ),
    declared_encoding=splitter.declared_encoding,
    comments=layers.comments,
    layer_references=layers.references,
    external_files=splitter.external_files,
    declared_values=declarations.declared_values,
)
