"""A model is told not to write the solution. This holds back what it writes anyway."""

from django.utils.translation import gettext as _

from academy.tutor.markup import code_blocks

# Enough to show an import or a piece of syntax.
MOST_NEW_LINES = 2


def withhold_code(reply: str, *, source: str, finished: bool = True) -> str:
    """The reply without the blocks that would add more than a few lines to the learner's source."""
    lines = reply.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    own = {line.strip() for line in source.splitlines()}
    allowance = MOST_NEW_LINES
    kept: list[str] = []
    position = 0
    for covered, code in code_blocks("\n".join(lines)):
        kept += lines[position : covered.start]
        position = covered.stop
        if not finished and not "".join(lines[position:]).strip():
            # The block may still grow. Showing its start and then taking it back would give that much away.
            break
        new_lines = sum(1 for line in code.splitlines() if line.strip() and line.strip() not in own)
        if new_lines <= allowance:
            allowance -= new_lines
            kept += lines[covered.start : covered.stop]
        else:
            kept += ["", "*" + _("Some code is left out here, so that you get to write it.") + "*", ""]
    return "\n".join(kept + lines[position:])
