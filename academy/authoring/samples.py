"""A lesson's sample as a job for the sandbox."""

import re

from academy.content.records import Sample
from academy.sandbox.jobs import Job, Plan, Send

_CANCELLATION = re.compile(r'"method"\s*:\s*"notifications/cancelled"')


def sample_job(sample: Sample) -> Job:
    """The same job proves the lesson's replies and runs the sample for a learner."""
    # A cancellation that waited for the reply would have nothing left to cancel.
    steps = tuple(Send(line, wait=1) if _CANCELLATION.search(line) else Send(line) for line in sample.requests)
    return Job(sample.code, (Plan("sample", steps),), sample.role)
