from academy.classroom.rosters.columns import sheet_in
from academy.classroom.rosters.parsing import roster_in


def parse_roster(text):
    """The roster as its first preview reads it, with every column guessed."""
    sheet = sheet_in(text)
    return roster_in(sheet, sheet.guess)
