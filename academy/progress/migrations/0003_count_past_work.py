from django.db import migrations


class Migration(migrations.Migration):
    """Only lists who is to be counted. The counting is today's code, which a migration must not depend on."""

    dependencies = [("progress", "0002_summaries")]

    operations = [
        migrations.RunSQL(
            "INSERT INTO progress_uncounted (user_id) SELECT id FROM accounts_user",
            reverse_sql="DELETE FROM progress_uncounted",
        )
    ]
