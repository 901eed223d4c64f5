"""NEGRA export format, versions 3 and 4 (Brants 1997)."""

from conversion.formats.base import TreeFormat, TreeWriter
from conversion.formats.export import joining, reader, tables, writer

FORMAT = TreeFormat(
    name="export",
    title="NEGRA export",
    extensions=(".export", ".negra"),
    recognises=reader.recognises,
    split=reader.split,
    read=reader.read,
    sentence_id=reader.sentence_id,
    count_extras=reader.count_extras,
    writer=TreeWriter(writer.render, writer.patch, joining.ExportFrame),
    comments=reader.comments,
    declared_values=tables.declared_values,
)
