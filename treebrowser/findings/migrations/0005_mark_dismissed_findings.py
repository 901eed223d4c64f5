from django.db import migrations, models


def mark(apps, schema_editor):
    same = {name: models.OuterRef(name) for name in ("sentence", "node", "subject")}
    covering = apps.get_model("findings", "Dismissal").objects.filter(doubt="", **same)
    findings = apps.get_model("findings", "StoredFinding").objects
    findings.filter(models.Exists(covering)).update(dismissed=True)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table before that


class Migration(migrations.Migration):

    dependencies = [
        ('corpora', '0004_drop_what_revisions_replace'),
        ('findings', '0004_add_kinds_outcomes_and_exceptions'),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='storedfinding',
            name='findings_by_kind',
        ),
        migrations.AddField(
            model_name='storedfinding',
            name='dismissed',
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name='storedfinding',
            index=models.Index(models.F('kind'), models.F('dismissed'), models.F('resolved'), models.F('sentence'), models.F('score'), models.F('confident'), models.F('id'), name='findings_by_kind'),
        ),
        migrations.RunPython(mark, migrations.RunPython.noop),
    ]
