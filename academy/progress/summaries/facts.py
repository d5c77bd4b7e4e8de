"""The things that can be true of a learner."""

from enum import StrEnum
from typing import NamedTuple

# Failed Checks that make a learner one who struggled or, if they are recent, one who is stuck.
FAILURES = 3
# In the place of a lesson's id.
WHOLE_SITE = ""


class Kind(StrEnum):
    """The values are stored. A change needs a migration that empties LearnerSet and marks everyone as Uncounted."""

    # Checked code, answered a question or completed the lesson.
    STARTED = "started"
    COMPLETED = "completed"
    # Made a Check that counts.
    TRIED = "tried"
    # Their first FAILURES such Checks all failed.
    STRUGGLED = "struggled"
    # The subject is the number of the Check that was their first pass.
    PASSED = "passed"
    # Before their first pass, failed at least `subject` times with the signature in `detail`.
    FAILED = "failed"
    # The subject is a question, and these are about their first answer to it. CHOSE has that in `detail`, as JSON.
    ANSWERED = "answered"
    MISSED = "missed"
    CHOSE = "chose"
    # The subject is the hint's number.
    HINTED = "hinted"
    REVEALED = "revealed"
    # These two are about days of their own calendar: the subject is a span and the members are entries, as in `days`.
    # They are also kept for the WHOLE_SITE. There, one learner can complete several lessons in a day, so `detail` is a
    # power of two: 5 lessons are the facts 1 and 4.
    ACTIVE_ON = "active_on"
    COMPLETED_ON = "completed_on"


class Fact(NamedTuple):
    kind: str
    lesson_id: str
    subject: str = ""
    detail: str = ""
