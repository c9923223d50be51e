"""Sampled softmax: scoring the whole vocabulary is half of a processor's work, and most of it is rare characters."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

OTHERS = 512


class Shortlist(NamedTuple):
    """A batch's own characters, then a sample that stands for all the rest."""

    characters: Tensor  # [C]
    log_weights: Tensor  # [C] of how many characters each stands for
    poems: Tensor  # [B, L, W] the batch, as places in the list


def shortlist_for(poems: Tensor, vocabulary: int) -> Shortlist:
    present, places = poems.unique(return_inverse=True)
    shuffled = torch.randperm(vocabulary)
    others = shuffled[~torch.isin(shuffled, present)][:OTHERS]
    weights = torch.zeros(len(present) + len(others))
    weights[len(present) :] = math.log(max(1, (vocabulary - len(present)) / OTHERS))
    return Shortlist(torch.cat([present, others]), weights, places)
