"""People's work, keyed by permanent lesson, question and option ids so that it outlives any rename or move."""

from datetime import date

from django.conf import settings
from django.db import models
from django.db.models import Q

from academy.grading.verdict import Verdict

ID_LENGTH = 200
_DIGEST_LENGTH = 64


class Attempt(models.Model):
    """A Check that got a verdict. Reports scan this table, so whatever is bulky lives in AttemptDetail."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="attempts", db_index=False)
    lesson_id = models.CharField(max_length=ID_LENGTH)
    created_at = models.DateTimeField()
    day = models.DateField(help_text="The learner's own date.")
    language = models.CharField(max_length=8)
    passed = models.BooleanField()
    bonus = models.BooleanField(default=False, help_text="Passed with every stretch goal.")
    counts = models.BooleanField(default=True, help_text="False for code that never ran or met a sandbox limit.")
    ordinal = models.PositiveIntegerField(null=True, help_text="Its place, from 1, among the attempts that count.")
    practice = models.BooleanField(default=False, help_text="Made after the learner's first pass.")
    cost_life = models.BooleanField(default=False)
    signature = models.TextField(blank=True, help_text="The same for attempts that go wrong in the same way.")
    exercise_digest = models.CharField(max_length=_DIGEST_LENGTH)
    source_digest = models.CharField(max_length=_DIGEST_LENGTH)
    key = models.CharField(max_length=32, help_text="Identifies the request, so that a replay finds this row.")
    size = models.PositiveIntegerField(null=True, blank=True, help_text="Bytes of code and verdict, for the quota.")
    regraded_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "lesson_id", "key"], name="one_attempt_per_request")]
        indexes = [
            models.Index(fields=["lesson_id", "user", "exercise_digest"], name="attempt_to_regrade"),
            models.Index(fields=["user", "lesson_id", "created_at", "passed"], name="attempt_history"),
            models.Index(fields=["user", "created_at"], name="attempt_user_time"),
            models.Index(fields=["user", "day", "lesson_id"], name="attempt_user_day"),
            # The reports' indexes, here and below, hold every column that their queries read.
            models.Index(fields=["day", "user", "lesson_id"], name="attempt_day"),
            models.Index(
                fields=["lesson_id", "ordinal", "passed", "user"], condition=Q(practice=False), name="attempt_ordinal"
            ),
            models.Index(
                fields=["day", "user", "lesson_id"], condition=Q(passed=True, practice=False), name="attempt_first_pass"
            ),
            models.Index(fields=["created_at", "user", "lesson_id"], condition=Q(passed=False), name="attempt_failed"),
        ]

    def __str__(self) -> str:
        return f"Attempt {self.pk} at {self.lesson_id}"

    @property
    def source(self) -> str:
        return self.detail.source

    @property
    def verdict(self) -> Verdict:
        return Verdict.from_json(self.detail.verdict)


class AttemptDetail(models.Model):
    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True, related_name="detail")
    source = models.TextField(blank=True)
    verdict = models.JSONField()
    original_verdict = models.JSONField(null=True, blank=True, help_text="What a regrade replaced.")

    def __str__(self) -> str:
        return f"Code and verdict of attempt {self.pk}"


class RegradedSource(models.Model):
    """What a version of an exercise makes of an attempt's code, so that applying a regrade does what it showed."""

    # Any attempt with that code. The verdict quotes the code's output, so it is deleted with its author's account.
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="+")
    # From `grader.edition`, so that a mended grader is never answered for by the one before.
    exercise_digest = models.CharField(max_length=_DIGEST_LENGTH)
    source_digest = models.CharField(max_length=_DIGEST_LENGTH)
    passed = models.BooleanField()
    bonus = models.BooleanField()
    verdict = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["exercise_digest", "source_digest"], name="one_regrade")]

    def __str__(self) -> str:
        return f"Regrade of {self.source_digest[:8]}"


class Answer(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="answers", db_index=False)
    lesson_id = models.CharField(max_length=ID_LENGTH)
    question_id = models.CharField(max_length=ID_LENGTH)
    created_at = models.DateTimeField()
    language = models.CharField(max_length=8)
    chosen = models.JSONField(help_text="Option ids, or the text typed in each gap.")
    correct = models.BooleanField()
    first = models.BooleanField(help_text="The learner's first answer to this question.")
    in_review = models.BooleanField(default=False)
    set_aside = models.BooleanField(
        default=False, db_default=False, help_text="The learner has since chosen to practise the course again."
    )

    class Meta:
        indexes = [
            models.Index(fields=["user", "lesson_id", "question_id", "first", "correct"], name="answer_user"),
            models.Index(fields=["lesson_id", "user", "created_at"], name="answer_lesson"),
            models.Index(
                fields=["lesson_id", "question_id", "correct", "user"], condition=Q(first=True), name="answer_first"
            ),
        ]

    def __str__(self) -> str:
        return f"Answer to {self.lesson_id}/{self.question_id}"


class ReviewCard(models.Model):
    """When a question comes back. `state` to `reviewed_at` are FSRS's."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="review_cards", db_index=False)
    lesson_id = models.CharField(max_length=ID_LENGTH)
    question_id = models.CharField(max_length=ID_LENGTH)
    state = models.PositiveSmallIntegerField()
    step = models.PositiveSmallIntegerField(null=True, blank=True)
    stability = models.FloatField(null=True)
    difficulty = models.FloatField(null=True)
    due_at = models.DateTimeField()
    reviewed_at = models.DateTimeField()
    missed = models.BooleanField(help_text="The latest scheduled answer was wrong.")
    turn = models.PositiveIntegerField(help_text="Grows with each answer, so that a replayed one is recognised.")
    last_form = models.CharField(max_length=32, blank=True, help_text="Names the form that last answered it in review.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "lesson_id", "question_id"], name="one_card")]

    def __str__(self) -> str:
        return f"Card for {self.lesson_id}/{self.question_id}"


class Draft(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="drafts", db_index=False)
    lesson_id = models.CharField(max_length=ID_LENGTH)
    source = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=1)
    updated_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "lesson_id"], name="one_draft")]

    def __str__(self) -> str:
        return f"Draft of {self.lesson_id}"


class RivalDraft(models.Model):
    """A text that disagreed with the draft. It is kept until the learner picks."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="rivals")
    source = models.TextField(blank=True)
    updated_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Rival of draft {self.draft_id}"


class ReplacedDraft(models.Model):
    """The editor's history: a text that was reset, pasted over or decided against."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="history")
    source = models.TextField()
    replaced_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Earlier text of draft {self.draft_id}"


class Completion(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="completions", db_index=False)
    lesson_id = models.CharField(max_length=ID_LENGTH)
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "lesson_id"], name="one_completion")]
        indexes = [models.Index(fields=["lesson_id", "user", "created_at"], name="completion_lesson")]

    def __str__(self) -> str:
        return f"Completion of {self.lesson_id}"


class Certificate(models.Model):
    """A course or the path as it was when the learner finished it. No later change to the course alters this."""

    PATH = ""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="certificates", db_index=False)
    course_id = models.CharField(max_length=ID_LENGTH, blank=True, help_text="Blank for the whole path.")
    title = models.JSONField(default=dict, help_text="By language.")
    is_private = models.BooleanField(default=False, help_text="Its public page does not name the lessons.")
    parts = models.JSONField(help_text="Each lesson, or each course of the path, with its title and its totals.")
    earned_at = models.DateTimeField()
    # These two are set when it is first published, and outlast a withdrawal.
    code = models.CharField(max_length=16, unique=True, null=True, blank=True)
    name = models.CharField(max_length=150, blank=True)
    published_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "course_id"], name="one_certificate")]

    def __str__(self) -> str:
        return f"Certificate of {self.course_id or 'the path'}"

    @property
    def is_path(self) -> bool:
        return self.course_id == self.PATH

    @property
    def earned_on(self) -> date:
        """By the learner's calendar, so that every reader sees the same date."""
        return self.earned_at.astimezone(self.user.zone).date()

    @property
    def totals(self) -> dict[str, int]:
        """Lessons completed, exercises passed, and solutions seen before the pass."""
        return {name: sum(part[name] for part in self.parts) for name in ("lessons", "exercises", "solutions")}


class XpAward(models.Model):
    """A line of the ledger. Its amount never changes, and the total is always the sum of the lines."""

    class Reason(models.TextChoices):
        PASS = "pass"
        UNAIDED = "unaided"
        FIRST_TRY = "first_try"
        STRETCH = "stretch"
        LESSON = "lesson"
        ANSWER = "answer"
        FIRST_ANSWER = "first_answer"
        REVIEW = "review"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="xp_awards", db_index=False)
    lesson_id = models.CharField(max_length=ID_LENGTH)
    reason = models.CharField(max_length=16, choices=Reason)
    item = models.CharField(max_length=ID_LENGTH + 11, blank=True, help_text="The question, and a review's date.")
    amount = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField()
    day = models.DateField(help_text="The learner's own date.")

    class Meta:
        verbose_name = "XP award"
        constraints = [models.UniqueConstraint(fields=["user", "lesson_id", "reason", "item"], name="pay_once")]
        indexes = [
            models.Index(fields=["day", "user", "lesson_id"], name="xp_day"),
            models.Index(fields=["day", "user", "lesson_id"], condition=Q(reason="lesson"), name="xp_lesson_finished"),
        ]

    def __str__(self) -> str:
        return f"{self.amount} XP for {self.lesson_id}"


class ActivityDay(models.Model):
    """A day, by the learner's own calendar, that counts towards a streak."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="activity_days", db_index=False)
    day = models.DateField()
    time_zone = models.CharField(max_length=64, default="UTC")
    created_at = models.DateTimeField()
    # Stored, so that changing the goal neither earns nor takes away the freezes of past days.
    goal_met = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "day"], name="one_activity_day")]
        indexes = [models.Index(fields=["day", "user"], name="activity_day")]

    def __str__(self) -> str:
        return self.day.isoformat()


class LifeMeter(models.Model):
    """The moment at which every life is back. The number of lives at any other moment follows from it."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="life_meter")
    full_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Full at {self.full_at:%Y-%m-%d %H:%M}"


class HintUse(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="hint_uses", db_index=False)
    lesson_id = models.CharField(max_length=ID_LENGTH)
    number = models.PositiveSmallIntegerField(help_text="Counted from 1.")
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "lesson_id", "number"], name="one_hint_use")]
        indexes = [models.Index(fields=["lesson_id", "number", "user"], name="hint_lesson")]

    def __str__(self) -> str:
        return f"Hint {self.number} of {self.lesson_id}"


class SolutionReveal(models.Model):
    """The learner looked at the solution before passing."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="reveals", db_index=False)
    lesson_id = models.CharField(max_length=ID_LENGTH)
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "lesson_id"], name="one_reveal")]

    def __str__(self) -> str:
        return f"Solution of {self.lesson_id}"


class ProblemReport(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="problem_reports")
    lesson_id = models.CharField(max_length=ID_LENGTH, db_index=True)
    language = models.CharField(max_length=8)
    message = models.TextField()
    source = models.TextField(blank=True, help_text="What the editor held.")
    attempt = models.ForeignKey(Attempt, models.SET_NULL, null=True, blank=True, related_name="problem_reports")
    created_at = models.DateTimeField()
    resolved_at = models.DateTimeField(null=True, blank=True)
    resolved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"Problem in {self.lesson_id}"
