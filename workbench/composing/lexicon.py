"""The model's vocabulary as one rhyme book and one script see it."""

from collections.abc import Sequence

import torch
from torch import Tensor

from workbench.corpus.scripts import plain_form, simplify, standard_characters, standardise
from workbench.network.cues import BLANK as BLANK_ID
from workbench.network.vocabulary import UNKNOWN
from workbench.network.weights import Model
from workbench.prosody.books import Reading, common_readings, entry, rhymes_of
from workbench.prosody.metre import BLANK, LEVEL, OBLIQUE

COMMONEST = 5200  # rarer characters are read but never written: the model knows too little of them
TONE_SETS = ("", LEVEL, OBLIQUE, LEVEL + OBLIQUE)  # in this order, a set's number has a bit for each tone


class Lexicon:
    def __init__(self, model: Model, book: str, traditional: bool) -> None:
        self.vocabulary, self.traditional = model.vocabulary, traditional
        self.device = model.usage.words.device
        characters = self.vocabulary.characters
        self.rhymes = {rhyme: index for index, rhyme in enumerate(rhymes_of(book))}
        tone_sets = torch.zeros(2, len(characters), dtype=torch.long).numpy()
        in_rhyme = torch.zeros(len(self.rhymes), len(characters), dtype=torch.bool).numpy()
        two_toned = [False] * len(characters)
        self.shown = [character if traditional else simplify(character) for character in characters]
        for index, (character, written) in enumerate(zip(characters[:COMMONEST], self.shown, strict=False)):
            if plain_form(character) not in standard_characters():
                continue
            inside, last = entry(book, written, False), entry(book, written, True)
            two_toned[index] = len({reading.tone for reading in last.usual}) > 1
            for at_end, shown in enumerate((inside, last)):
                # A reading must be the one meant, and also one that the checker grants the form shown.
                for reading in common_readings(book, character, bool(at_end)):
                    if reading in shown.usual and shown.verified:
                        tone_sets[at_end, index] |= TONE_SETS.index(reading.tone)
                        if at_end:
                            in_rhyme[self.rhymes[reading], index] = True
        self.tone_sets = torch.from_numpy(tone_sets).to(self.device)  # [inside or at the end, V]
        # [inside or at the end, sets, V] the characters that have a tone of each set
        self.admitted = self.tone_sets[:, None] & self.tensor(range(len(TONE_SETS)))[:, None] > 0
        self.in_rhyme = torch.from_numpy(in_rhyme).to(self.device)  # [rhymes, V]
        self.two_toned = self.tensor(two_toned)  # [V] the checker grants either tone at a line's end
        self.writable = self.tone_sets.all(0)
        # Characters that look alike in simplified script (發, 髮) count as one when repeats are sought.
        first: dict[str, int] = {}
        self.kin = self.tensor([first.setdefault(plain_form(c), i) for i, c in enumerate(characters)])

    def tensor(self, values: Sequence[object]) -> Tensor:
        return torch.tensor(values, device=self.device)

    def encode(self, lines: Sequence[str]) -> Tensor:
        """[L, W] ids: BLANK for a blank, UNKNOWN for a character that the model lacks."""
        standard = (standardise(line, simplified=not self.traditional) for line in lines)
        return self.tensor([self.vocabulary.encode(line) for line in standard])

    def spell(self, ids: Sequence[int], given: str) -> str:
        """A line's text: given characters stay as they were typed, and written ones follow the script."""
        text = self.vocabulary.decode(ids)
        written = text if self.traditional else simplify(text)
        return "".join(new if old == BLANK else old for old, new in zip(given, written, strict=True))

    def rhyme_set(self, rhymes: Sequence[Reading]) -> Tensor:
        return self.tensor([rhyme in rhymes for rhyme in self.rhymes])


def readable(poems: Tensor) -> Tensor:
    """The network has never read a blank, but it has read characters that it does not know."""
    return poems.masked_fill(poems == BLANK_ID, UNKNOWN)
