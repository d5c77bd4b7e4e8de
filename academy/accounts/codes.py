"""Random codes that people copy from paper or a projector."""

from django.utils.crypto import get_random_string

# Without 0, 1, I, L and O, which are mistaken for each other.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def draw(length: int) -> str:
    return get_random_string(length, _ALPHABET)


def grouped(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))


def normalised(typed: str) -> str:
    return "".join(character for character in typed.upper() if character.isalnum())


def spell(entropy: bytes, length: int) -> str:
    number, base = int.from_bytes(entropy), len(_ALPHABET)
    return "".join(_ALPHABET[number // base**place % base] for place in range(length))
