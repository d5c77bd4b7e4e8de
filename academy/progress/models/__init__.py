"""People's work, and the summaries of it that reports read."""

from academy.progress.models.summaries import LatestStreak, LatestWork, LearnerSet, Uncounted
from academy.progress.models.work import (
    ActivityDay,
    Answer,
    Attempt,
    AttemptDetail,
    Completion,
    Draft,
    HintUse,
    LifeMeter,
    ProblemReport,
    RegradedSource,
    ReviewCard,
    RivalDraft,
    SolutionReveal,
    XpAward,
)

__all__ = [
    "ActivityDay",
    "Answer",
    "Attempt",
    "AttemptDetail",
    "Completion",
    "Draft",
    "HintUse",
    "LatestStreak",
    "LatestWork",
    "LearnerSet",
    "LifeMeter",
    "ProblemReport",
    "RegradedSource",
    "ReviewCard",
    "RivalDraft",
    "SolutionReveal",
    "Uncounted",
    "XpAward",
]
