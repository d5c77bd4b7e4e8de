"""Failures that are ours, and never the learner's."""


class SandboxUnavailableError(Exception):
    """The sandbox failed before the learner's code started."""


class SandboxBusyError(SandboxUnavailableError):
    """The job was not run, because the queue or its sender's share of it is full. It can be sent again."""


class RuntimeBuildError(SandboxUnavailableError):
    """The runtime could not be downloaded or built. The message says why."""


class JobStoppedError(Exception):
    """An executor abandoned a job because the scheduler asked it to."""
