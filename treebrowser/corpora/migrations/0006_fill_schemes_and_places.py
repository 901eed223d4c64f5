"""Fills in what 0.1.0 did not store."""

import msgspec
from django.db import migrations
from django.db.models import OuterRef, Subquery
from msgspec.structs import replace

from conversion.formats.headers import Header, declared_in
from conversion.schemes.merging import with_declared
from conversion.schemes.rulefiles import decode_rules
from treebrowser.corpora.documents import decode_record


def add_schemes(apps, schema_editor):
    """Each rule set gets the scheme that it resembles, with what the files' headers say."""
    for corpus in apps.get_model("corpora.Corpus").objects.all():
        files = corpus.all_files.filter(removed=False).exclude(format="").order_by("pk")
        declared = declared_in(map(header_of, files))
        for version in corpus.rule_versions.all():
            rules = decode_rules(version.document)
            rules = replace(rules, scheme=with_declared(rules.scheme, declared))
            version.document = msgspec.json.encode(rules).decode()
            version.save(update_fields=["document"])


def header_of(file):
    first = file.sentences.filter(removed=False).order_by("place").first()
    if first is None:
        return Header(file.format, file.trailer)
    return Header.before(decode_record(first.record_document))


def copy_places(apps, schema_editor):
    sentence = apps.get_model("corpora.StoredSentence").objects.filter(pk=OuterRef("sentence"))
    apps.get_model("corpora.Attempt").objects.update(place=Subquery(sentence.values("place")))
    # PostgreSQL alters no table with checks pending, and an upgrade is one transaction.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("corpora", "0005_add_proposed_and_split_sentences")]

    # Only a restore goes back, on an empty database.
    operations = [
        migrations.RunPython(add_schemes, migrations.RunPython.noop),
        migrations.RunPython(copy_places, migrations.RunPython.noop),
    ]
