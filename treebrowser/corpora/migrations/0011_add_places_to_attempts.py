from django.db import migrations, models
from django.db.models import F, OuterRef, Q, Subquery


def copy_places(apps, schema_editor):
    sentence = apps.get_model("corpora.StoredSentence").objects.filter(pk=OuterRef("sentence"))
    apps.get_model("corpora.Attempt").objects.update(place=Subquery(sentence.values("place")))
    # PostgreSQL alters no table with checks pending, and an upgrade is one transaction.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("corpora", "0010_narrow_the_indexes_of_lists")]

    operations = [
        migrations.RemoveIndex("attempt", "elliptical"),
        migrations.AddField(
            "attempt", "place", models.BigIntegerField(default=0), preserve_default=False
        ),
        migrations.RunPython(copy_places, migrations.RunPython.noop),
        migrations.AddIndex(
            "attempt",
            models.Index(
                F("rules"),
                F("place"),
                F("sentence"),
                condition=Q(("dependencies__isnull", False), ("elliptical", True)),
                name="elliptical",
            ),
        ),
    ]
