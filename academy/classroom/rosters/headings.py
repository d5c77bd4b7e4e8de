"""The words, in English and Spanish, that name a roster's columns and the rows that exports add."""

import re
import unicodedata
from typing import Literal

Meaning = Literal["email", "login", "full name", "given name", "surname", "person", "student number", "id"]

# Words are compared in lower case, without accents, spaces or punctuation.
_OWNER = r"(?:del?)?(?:la)?(?:student|learner|user|alumn[oa]+|estudiante|participante)?s?"
_PATTERNS: dict[Meaning, str] = {
    "email": (
        rf"{_OWNER}(?:school|work|primary|direccion(?:de)?)?(?:e?mails?|correos?e?)"
        rf"(?:address(?:es)?|electronicos?|institucional)?{_OWNER}"
    ),
    "login": r"(?:sis)?login(?:id)?|username|(?:nombrede)?usuario|userprincipalname",
    "full name": (
        rf"{_OWNER}(?:(?:full|display)name|firstname(?:last|sur)name|nombrecompleto|nombres?y?apellidos?"
        rf"|apellidos?y?nombres?){_OWNER}"
    ),
    "given name": rf"(?:student|learner)?(?:(?:first|given|fore)?names?|nombres?(?:depila)?){_OWNER}",
    "surname": (
        rf"(?:student|learner)?(?:(?:last|family|sur)names?|(?:primer|segundo)?apellidos?(?:[pm]aterno|[12])?){_OWNER}"
    ),
    "person": r"(?:student|learner|participant|alumn[oa]+|estudiante|participante)s?",
    "student number": (
        r"sis(?:user)?id|(?:student|learner)(?:id|no|number)(?:number)?|idnumber|orgdefinedid"
        r"|(?:numero|num|no?)?(?:de)?(?:matricula|expediente|legajo|carnet?|nia)|numerode(?:id|cuenta|control)"
        r"|(?:id|numero|no?|codigo)(?:del?)?(?:estudiante|alumn[oa])"
    ),
    "id": r"id",
}
_MEANINGS = {meaning: re.compile(pattern) for meaning, pattern in _PATTERNS.items()}
_RELATIVE = re.compile(r"parent|guardian|mother|father|teacher|padre|madre|tutor|apoderad|acudiente|profesor")
_ADDED_ROW = re.compile(
    r"(?:max(?:imum)?)?points(?:possible)?|(?:due)?date|(?:class|overall|group)?averages?|studenttest|teststudent"
    r"|puntos(?:posibles)?|fecha|(?:media|promedio)(?:dela(?:clase)|general)?"
    r"|(?:estudiante|alumno)deprueba|(?:de)?prueba(?:estudiante|alumno)(?:de)?"
    r"|total(?:de|of)?\d*(?:students|learners|alumnos|estudiantes)?\d*|.*previewuser"
)


def meaning_of(heading: str) -> Meaning | None:
    folded = _folded(heading)
    return next((meaning for meaning, pattern in _MEANINGS.items() if folded and pattern.fullmatch(folded)), None)


def is_about_someone_else(heading: str) -> bool:
    """Whether a column is a parent's or a teacher's."""
    return _RELATIVE.search(_folded(heading)) is not None


def labels_an_added_row(cell: str) -> bool:
    """Whether this is what an export writes in place of a name: points, averages, or its test student."""
    return _ADDED_ROW.fullmatch(_folded(cell)) is not None


def _folded(words: str) -> str:
    if len(words) >= 60 or "@" in words:
        return ""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", re.sub(r"\(.*?\)", "", words)).lower())
