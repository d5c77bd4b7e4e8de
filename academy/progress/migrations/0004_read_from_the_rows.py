from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """Drops tables that held only what can be worked out from the others, and indexes those for the reports."""

    dependencies = [
        ("progress", "0003_count_past_work"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # Going back makes the summaries' tables again, empty, so release 1.0.0 has to count everyone.
        migrations.RunSQL(
            migrations.RunSQL.noop,
            reverse_sql="INSERT INTO progress_uncounted (user_id) SELECT id FROM accounts_user",
        ),
        migrations.DeleteModel(name="LatestStreak"),
        migrations.DeleteModel(name="LatestWork"),
        migrations.DeleteModel(name="LearnerSet"),
        migrations.DeleteModel(name="Uncounted"),
        migrations.AddIndex(
            model_name="activityday",
            index=models.Index(fields=["day", "user"], name="activity_day"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(
                condition=models.Q(("first", True)),
                fields=["lesson_id", "question_id", "correct", "user"],
                name="answer_first",
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(fields=["day", "user", "lesson_id"], name="attempt_day"),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("practice", False)),
                fields=["lesson_id", "ordinal", "passed", "user"],
                name="attempt_ordinal",
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("passed", True), ("practice", False)),
                fields=["day", "user", "lesson_id"],
                name="attempt_first_pass",
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("passed", False)), fields=["created_at", "user", "lesson_id"], name="attempt_failed"
            ),
        ),
        migrations.AddIndex(
            model_name="completion",
            index=models.Index(fields=["lesson_id", "user", "created_at"], name="completion_lesson"),
        ),
        migrations.AddIndex(
            model_name="hintuse",
            index=models.Index(fields=["lesson_id", "number", "user"], name="hint_lesson"),
        ),
        migrations.AddIndex(
            model_name="xpaward",
            index=models.Index(fields=["day", "user", "lesson_id"], name="xp_day"),
        ),
        migrations.AddIndex(
            model_name="xpaward",
            index=models.Index(
                condition=models.Q(("reason", "lesson")), fields=["day", "user", "lesson_id"], name="xp_lesson_finished"
            ),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["lesson_id", "user", "created_at"], name="answer_lesson"),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(fields=["user", "day", "lesson_id"], name="attempt_user_day"),
        ),
    ]
