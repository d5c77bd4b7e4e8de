"""Starts, tests and replaces the templates that sandboxes are forked from, all in the background."""

import logging
import threading
import time
from contextlib import suppress

import psutil

from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.forking import Copy, Template
from academy.sandbox.guest import bundles
from academy.sandbox.jobs import Job
from academy.sandbox.limits import Limits
from academy.sandbox.runtime import Runtime

logger = logging.getLogger(__name__)

# Copies share their template's address layout, so it does not last for ever.
_COPIES_BEFORE_RENEWAL = 2000
_MOST_TEMPLATES = 8
_SECONDS_BETWEEN_STARTS = 10
_SECONDS_AFTER_FAILURE = 600

# The bundles that a template has loaded. The first template has none, and the others are copies of it.
_Bundles = tuple[str, ...]


class TemplateKeeper:
    """Keeps a template for each set of bundles that jobs need. No job waits for one to be made."""

    def __init__(self, runtime: Runtime, executable: str, limits: Limits) -> None:
        self._runtime, self._executable, self._limits = runtime, executable, limits
        self._changed = threading.Condition()
        # Replaced rather than changed, so that it can be read without the lock.
        self._ready: dict[_Bundles, Template] = {}
        self._wanted: list[_Bundles] = []
        self._starting: Template | None = None
        self._next_start = 0.0
        self._copies = 0
        self._closed = False
        self._maker = threading.Thread(target=self._make_what_is_wanted, name="sandbox-templates", daemon=True)
        self._maker.start()

    @property
    def are_ready(self) -> bool:
        return bool(self._ready)

    @property
    def lack_spares(self) -> bool:
        return not all(template.has_spare for template in self._ready.values())

    def make_spares(self) -> None:
        for template in self._ready.values():
            if not template.has_spare:
                try:
                    template.make_spare()
                except SandboxUnavailableError as error:
                    logger.warning("A spare sandbox could not be forked. %s", error)

    def start(self) -> None:
        if not self._ready:
            self.renew()

    def renew(self) -> None:
        """Start a new first template. Until it has passed its self-test, the old ones stay in use."""
        with self._changed:
            if time.monotonic() >= self._next_start:
                self._want(())

    def wait_until_made(self, timeout: float) -> bool:
        """Wait for the templates that have been asked for, and say whether there is any."""
        with self._changed:
            self._changed.wait_for(lambda: not self._wanted, timeout)
            return self.are_ready

    def copy_for(self, job: Job) -> Copy | None:
        if not self._ready:
            return None
        needed = tuple(bundles.missing_for(job.as_json()))
        with self._changed:
            self._copies += 1
            if self._copies > _COPIES_BEFORE_RENEWAL:
                self.renew()
            if needed not in self._ready and len(self._ready) + len(self._wanted) < _MOST_TEMPLATES:
                self._want(needed)
            # A copy of the first template loads the bundles for itself.
            template = self._ready.get(needed) or self._ready.get(())
        try:
            return template.spare_or_copy() if template else None
        except SandboxUnavailableError as error:
            logger.warning("%s", error)
            self.renew()
            return None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            if self._starting:
                self._starting.kill()
            self._changed.notify_all()
        self._maker.join()

    def _want(self, names: _Bundles) -> None:
        if names not in self._wanted:
            self._wanted.append(names)
            self._changed.notify_all()

    def _make_what_is_wanted(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._closed, timeout=1)
                if self._closed:
                    break
                wanted = self._wanted[:1]
            if not all(template.is_alive() for template in self._ready.values()):
                self._replace_all(None)
                self.renew()
            for names in wanted:
                self._make(names)
                with self._changed:
                    self._wanted.remove(names)
                    self._changed.notify_all()
        self._replace_all(None)

    def _make(self, names: _Bundles) -> None:
        if not names:
            template = self._tested(None, names)
            self._next_start = time.monotonic() + (_SECONDS_BETWEEN_STARTS if template else _SECONDS_AFTER_FAILURE)
            self._replace_all(template)
        elif first := self._ready.get(()):
            self._ready = self._ready | {names: self._tested(first, names) or first}

    def _tested(self, original: Template | None, names: _Bundles) -> Template | None:
        template = None
        try:
            if original:
                template = original.copy_as_template()
                template.load(names)
            else:
                template = Template.start(self._runtime, self._executable, self._limits)
            with self._changed:
                self._starting = template
                if self._closed:
                    template.kill()
            template.wait_until_ready()
            template.self_test()
            return template
        except Exception as error:  # Of any kind: jobs can always do without a template.
            if not self._closed:
                logger.warning("A template to fork sandboxes from failed its self-test, and is not used. %s", error)
            if template:
                template.close()
                if not original:
                    template.wait_until_ended(0)
            return None
        finally:
            self._starting = None

    def _replace_all(self, first: Template | None) -> None:
        with self._changed:
            old, self._ready, self._copies = self._ready, {(): first} if first else {}, 0
        for template in old.values():
            template.retire()
        if old:
            with suppress(psutil.Error):
                old[()].wait_until_ended(1 if self._closed else self._limits.wall_seconds)
