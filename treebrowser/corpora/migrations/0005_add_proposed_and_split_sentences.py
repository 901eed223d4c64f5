from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpora', '0004_drop_what_revisions_replace'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name='corpus',
            name='one_corpus_per_name',
        ),
        migrations.RemoveIndex(
            model_name='attempt',
            name='elliptical',
        ),
        migrations.RemoveIndex(
            model_name='loggededit',
            name='changes',
        ),
        migrations.RemoveIndex(
            model_name='storedsentence',
            name='edited_by_place',
        ),
        migrations.RemoveIndex(
            model_name='storedsentence',
            name='judged_by_place',
        ),
        migrations.RemoveIndex(
            model_name='storedsentence',
            name='assigned_by_place',
        ),
        migrations.AddField(
            model_name='action',
            name='recut',
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name='action',
            name='recut_document',
            field=models.BinaryField(null=True),
        ),
        migrations.AddField(
            model_name='attempt',
            name='place',
            field=models.BigIntegerField(default=0),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name='corpus',
            name='is_namesake',
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name='selection',
            name='nodes',
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name='storedsentence',
            name='certainty',
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name='storedsentence',
            name='excerpt_document',
            field=models.BinaryField(null=True),
        ),
        migrations.AddField(
            model_name='storedsentence',
            name='joined_to',
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='storedsentence',
            name='parse_document',
            field=models.BinaryField(null=True),
        ),
        migrations.AddField(
            model_name='storedsentence',
            name='proposed',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='action',
            name='kind',
            field=models.CharField(choices=[('edit', 'Edit'), ('undo', 'Undo'), ('redo', 'Redo'), ('restore', 'Restore'), ('update', 'Update'), ('remove', 'Remove'), ('keep', 'Keep'), ('take', 'Take'), ('recut', 'Recut')], max_length=10),
        ),
        migrations.AlterField(
            model_name='revision',
            name='kind',
            field=models.CharField(choices=[('trees', 'Trees'), ('review', 'Review'), ('source', 'Source'), ('recut', 'Recut'), ('acceptance', 'Acceptance'), ('rules', 'Rules'), ('scheme', 'Scheme'), ('narrowed', 'Narrowed')], max_length=10),
        ),
        migrations.AddIndex(
            model_name='action',
            index=models.Index(models.F('recut'), condition=models.Q(('recut__isnull', False)), name='recuts'),
        ),
        migrations.AddIndex(
            model_name='attempt',
            index=models.Index(models.F('rules'), models.F('place'), models.F('sentence'), condition=models.Q(('dependencies__isnull', False), ('elliptical', True)), name='elliptical'),
        ),
        migrations.AddIndex(
            model_name='loggededit',
            index=models.Index(models.F('corpus'), models.F('counts'), models.F('op'), models.F('before'), models.F('after'), models.F('author'), models.F('day'), models.F('row'), condition=models.Q(('op', 'set-pos'), ('op', 'set-label'), ('op', 'set-category'), _connector='OR'), name='changes'),
        ),
        migrations.AddIndex(
            model_name='storedsentence',
            index=models.Index(models.F('corpus'), models.F('place'), condition=models.Q(('edited', True), ('removed', False)), name='edited_by_place'),
        ),
        migrations.AddIndex(
            model_name='storedsentence',
            index=models.Index(models.F('corpus'), models.F('verdict'), models.F('place'), condition=models.Q(('removed', False), ('verdict_by__isnull', False)), name='judged_by_place'),
        ),
        migrations.AddIndex(
            model_name='storedsentence',
            index=models.Index(models.F('corpus'), models.F('assignee'), models.F('place'), condition=models.Q(('assignee__isnull', False), ('removed', False)), name='assigned_by_place'),
        ),
        migrations.AddIndex(
            model_name='storedsentence',
            index=models.Index(models.F('corpus'), models.F('place'), condition=models.Q(('excerpt_document__isnull', False), ('removed', False)), name='recut_by_place'),
        ),
        migrations.AddIndex(
            model_name='storedsentence',
            index=models.Index(models.F('joined_to'), condition=models.Q(('joined_to__isnull', False)), name='joined'),
        ),
        migrations.AddIndex(
            model_name='storedsentence',
            index=models.Index(models.F('corpus'), models.F('place'), condition=models.Q(('proposed', True), ('removed', False)), name='proposed_by_place'),
        ),
        migrations.AddIndex(
            model_name='storedsentence',
            index=models.Index(models.F('corpus'), models.F('place'), condition=models.Q(('certainty__isnull', False), ('proposed', False), ('removed', False)), name='parsed_by_place'),
        ),
        migrations.AddIndex(
            model_name='storedsentence',
            index=models.Index(models.F('corpus'), models.F('certainty'), models.F('place'), condition=models.Q(('proposed', True), ('removed', False)), name='proposed_by_certainty'),
        ),
        migrations.AddConstraint(
            model_name='corpus',
            constraint=models.UniqueConstraint(models.F('name'), condition=models.Q(('is_namesake', False), ('published', True)), name='one_corpus_per_address'),
        ),
    ]
