"""Failures that are ours, and never the learner's."""


class SandboxUnavailableError(Exception):
    """The sandbox failed before the learner's code started."""


class SandboxBusyError(SandboxUnavailableError):
    """The queue is full."""


class RuntimeBuildError(SandboxUnavailableError):
    """The runtime could not be downloaded or built. The message says why."""
