"""The characters that the network knows, and the styles that it can be asked for."""

from collections.abc import Iterable
from enum import IntEnum

from workbench.network.cues import BLANK

UNKNOWN = 1
RESERVED = "_?"  # stand-ins for BLANK and UNKNOWN


class Style(IntEnum):
    TANG_SONG = 0
    FURTHER = 1  # the poems of `train --poems`
    TANG = 2
    POPULAR = 3
    EXCERPT = 4  # from the longer poems of `train --poems`


class Vocabulary:
    def __init__(self, characters: Iterable[str]) -> None:
        self.characters = RESERVED + "".join(characters)
        self._ids = {character: index for index, character in enumerate(self.characters)}
        assert self._ids["_"] == BLANK

    def __len__(self) -> int:
        return len(self.characters)

    def encode(self, text: str) -> list[int]:
        return [self._ids.get(character, UNKNOWN) for character in text]

    def decode(self, ids: Iterable[int]) -> str:
        return "".join(self.characters[index] for index in ids)
