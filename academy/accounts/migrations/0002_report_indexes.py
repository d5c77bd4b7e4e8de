from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                condition=models.Q(
                    ("is_author", True),
                    ("is_instructor", True),
                    ("is_staff", True),
                    ("is_superuser", True),
                    _connector="OR",
                ),
                fields=["id"],
                name="user_staff",
            ),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(condition=models.Q(("is_guest", True)), fields=["created_at"], name="user_new_guests"),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                condition=models.Q(("was_guest", True)), fields=["signed_up_at"], name="user_former_guests"
            ),
        ),
    ]
