"""A part of a whole, and how much it proves."""

import math
from dataclasses import dataclass

SMALL_SAMPLE = 10
_Z_95 = 1.96


@dataclass(frozen=True)
class Share:
    part: int = 0
    whole: int = 0

    @property
    def percent(self) -> int | None:
        """To the nearest whole number, with a half rounded up."""
        return (200 * self.part + self.whole) // (2 * self.whole) if self.whole else None

    @property
    def is_small(self) -> bool:
        return 0 < self.whole < SMALL_SAMPLE

    @property
    def at_least(self) -> float:
        """The lower end of Wilson's 95% interval, by which 2 of 2 is weaker evidence than 40 of 60."""
        if not self.part:
            return 0
        spread = _Z_95 * math.sqrt(self.part * (self.whole - self.part) / self.whole + _Z_95**2 / 4)
        return (self.part + _Z_95**2 / 2 - spread) / (self.whole + _Z_95**2)
