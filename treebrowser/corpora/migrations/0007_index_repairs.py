from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpora', '0006_fill_schemes_and_places'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name='storedsentence',
            index=models.Index(models.F('corpus'), models.F('verdict'), models.F('place'), condition=models.Q(('edited', True), ('proposed', False), ('removed', False)), name='repairs_by_place'),
        ),
    ]
