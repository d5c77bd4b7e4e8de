from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("progress", "0005_editor_history"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="size",
            field=models.PositiveIntegerField(
                blank=True, help_text="Bytes of code and verdict, for the quota.", null=True
            ),
        ),
    ]
