import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def give_kinds(apps, schema_editor):
    """One for each code, until the next audit tells them apart."""
    findings = apps.get_model("findings", "StoredFinding").objects
    kinds = apps.get_model("findings", "FindingKind").objects
    for audit, code in list(findings.values_list("audit", "code").distinct()):
        kind = kinds.create(audit_id=audit, code=code, cause=code)
        findings.filter(audit=audit, code=code).update(kind=kind)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table before that


class Migration(migrations.Migration):

    dependencies = [
        ('corpora', '0004_drop_what_revisions_replace'),
        ('findings', '0003_drop_what_revisions_replace'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='FindingKind',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(max_length=40)),
                ('cause', models.TextField()),
                ('repair_kind', models.TextField(blank=True)),
                ('factor', models.FloatField(default=1)),
            ],
        ),
        migrations.CreateModel(
            name='GroupException',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('node', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='Outcome',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('node', models.TextField()),
                ('cause', models.TextField()),
                ('repair_kind', models.TextField(blank=True)),
                ('score', models.FloatField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name='dismissal',
            name='one_dismissal',
        ),
        migrations.AddField(
            model_name='bestrepair',
            name='confident',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='dismissal',
            name='doubt',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='storedfinding',
            name='confident',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='storedfinding',
            name='doubt',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='storedfinding',
            name='first_example',
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name='findingkind',
            name='audit',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='kinds', to='findings.audit'),
        ),
        migrations.AddField(
            model_name='storedfinding',
            name='kind',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='findings', to='findings.findingkind'),
        ),
        migrations.AddIndex(
            model_name='storedfinding',
            index=models.Index(models.F('kind'), models.F('resolved'), models.F('sentence'), models.F('score'), models.F('confident'), models.F('id'), name='findings_by_kind'),
        ),
        migrations.AddField(
            model_name='groupexception',
            name='author',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='groupexception',
            name='sentence',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='exceptions', to='corpora.storedsentence'),
        ),
        migrations.AddField(
            model_name='outcome',
            name='action',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpora.action'),
        ),
        migrations.AddField(
            model_name='outcome',
            name='corpus',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='outcomes', to='corpora.corpus'),
        ),
        migrations.AddField(
            model_name='dismissal',
            name='outcome',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='dismissals', to='findings.outcome'),
        ),
        migrations.AddConstraint(
            model_name='findingkind',
            constraint=models.UniqueConstraint(models.F('audit'), models.F('code'), models.F('cause'), models.F('repair_kind'), name='one_kind'),
        ),
        migrations.AddConstraint(
            model_name='groupexception',
            constraint=models.UniqueConstraint(models.F('sentence'), models.F('node'), name='one_exception'),
        ),
        migrations.AddConstraint(
            model_name='outcome',
            constraint=models.UniqueConstraint(models.F('action'), models.F('node'), name='one_outcome'),
        ),
        migrations.RunPython(give_kinds, migrations.RunPython.noop),
        migrations.AlterField(
            model_name='storedfinding',
            name='kind',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='findings', to='findings.findingkind'),
        ),
    ]
