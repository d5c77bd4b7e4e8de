import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("progress", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="LatestStreak",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("length", models.PositiveIntegerField()),
                ("time_zone", models.CharField(help_text="That of the last active day.", max_length=64)),
                (
                    "lasts_until",
                    models.DateField(db_index=True, help_text="The last day on which it stands with no more work."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LatestWork",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lesson_id", models.CharField(max_length=200)),
                ("worked_at", models.DateTimeField(help_text="The latest Check, answer or completion.")),
                (
                    "failing_since",
                    models.DateTimeField(help_text="The earliest of the last few failed Checks.", null=True),
                ),
                ("latest_failure_id", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="LearnerSet",
            fields=[
                ("key", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=16)),
                ("lesson_id", models.CharField(blank=True, max_length=200)),
                ("subject", models.CharField(blank=True, max_length=200)),
                ("detail", models.TextField(blank=True)),
                ("members", models.BinaryField(help_text="User ids, as a Roaring bitmap in its portable format.")),
            ],
        ),
        migrations.CreateModel(
            name="Uncounted",
            fields=[
                ("user_id", models.BigIntegerField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="answer",
            name="answer_question",
        ),
        migrations.RemoveIndex(
            model_name="answer",
            name="answer_time",
        ),
        migrations.RemoveIndex(
            model_name="attempt",
            name="attempt_lesson",
        ),
        migrations.RemoveIndex(
            model_name="attempt",
            name="attempt_time",
        ),
        migrations.RemoveIndex(
            model_name="attempt",
            name="attempt_day",
        ),
        migrations.RemoveIndex(
            model_name="attempt",
            name="attempt_user_lesson",
        ),
        migrations.RemoveIndex(
            model_name="completion",
            name="completion_lesson",
        ),
        migrations.RemoveIndex(
            model_name="hintuse",
            name="hint_lesson",
        ),
        migrations.RemoveIndex(
            model_name="xpaward",
            name="xp_day",
        ),
        migrations.AlterField(
            model_name="activityday",
            name="day",
            field=models.DateField(),
        ),
        migrations.AlterField(
            model_name="hintuse",
            name="lesson_id",
            field=models.CharField(max_length=200),
        ),
        migrations.AlterField(
            model_name="solutionreveal",
            name="lesson_id",
            field=models.CharField(max_length=200),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(fields=["lesson_id", "user", "exercise_digest"], name="attempt_to_regrade"),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(fields=["user", "lesson_id", "created_at", "passed"], name="attempt_history"),
        ),
        migrations.AddField(
            model_name="latestwork",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="learnerset",
            index=models.Index(fields=["kind", "lesson_id", "subject"], name="set_fact"),
        ),
        migrations.AddIndex(
            model_name="latestwork",
            index=models.Index(fields=["lesson_id", "worked_at", "user"], name="work_time"),
        ),
        migrations.AddIndex(
            model_name="latestwork",
            index=models.Index(fields=["lesson_id", "failing_since", "user", "latest_failure_id"], name="work_failing"),
        ),
        migrations.AddConstraint(
            model_name="latestwork",
            constraint=models.UniqueConstraint(fields=("user", "lesson_id"), name="one_latest_work"),
        ),
    ]
