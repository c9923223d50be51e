"""What the network is told about each cell before its character is written."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

MAX_LINES, MAX_WIDTH = 8, 7
BLANK = 0  # the id of no character
KEYWORD = MAX_WIDTH + 1  # the `reach` of a goal that may fall anywhere in its line


class Cues(NamedTuple):
    """Each is [poems, lines, steps]."""

    place: Tensor  # the cell's id, distinct for each of the four forms
    style: Tensor
    previous: Tensor
    above: Tensor
    goal: Tensor  # the line's next given character, or its keyword's first
    after_goal: Tensor
    reach: Tensor  # 1 + the columns to go until the goal; 0 without one


def cues_for(poems: Tensor, style: Tensor, given: Tensor) -> Cues:
    # poems, given: [B, L, W] ids, `given` BLANK but in cells fixed beforehand; style: [B]
    _, lines, width = poems.shape
    columns, rows = torch.arange(width, device=poems.device), torch.arange(lines, device=poems.device)
    form = 2 * (lines > 4) + (width > 5)
    place = (form * MAX_LINES + rows[:, None]) * MAX_WIDTH + columns
    previous = F.pad(poems.flatten(1), (1, -1)).view_as(poems)
    above = F.pad(poems, (0, 0, 1, -1))
    following = torch.where(given != BLANK, columns, width).flip(-1).cummin(-1).values.flip(-1)
    padded = F.pad(given, (0, 2))
    goal, after_goal = padded.gather(-1, following), padded.gather(-1, following + 1)
    reach = torch.where(following < width, following - columns + 1, 0)
    style = style[:, None, None].expand_as(poems)
    return Cues(place.expand_as(poems), style, previous, above, goal, after_goal, reach)


def with_keywords(cues: Cues, lines: Tensor, keywords: Tensor) -> Cues:
    """Aims each of `lines` [B, L, W] at its keyword [B, L, 2], until it has been written."""
    first, second = keywords[..., :1], keywords[..., 1:]
    met = (lines == first) & (first != BLANK)
    pending = (first != BLANK) & (F.pad(met.cumsum(-1), (1, -1)) == 0)
    just_begun = F.pad(met, (1, -1)) & (second != BLANK)
    return cues._replace(
        goal=torch.where(just_begun, second, torch.where(pending, first, cues.goal)),
        after_goal=torch.where(pending, second, cues.after_goal),
        reach=torch.where(just_begun, 1, torch.where(pending, KEYWORD, cues.reach)),
    )


def locate(place: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The row, column and line width of each place."""
    row = place // MAX_WIDTH
    return row % MAX_LINES, place % MAX_WIDTH, 5 + 2 * (row // MAX_LINES % 2)


def echo_gaps(place: Tensor, cells: int) -> Tensor:
    """[places, cells]: how each of a poem's first cells stands to each place. 0: not yet written; 1-6: that
    many columns back in the line; 7: straight above; 8: elsewhere in the line above; 9: in an earlier line."""
    row, column, width = locate(place[:, None])
    cell = torch.arange(cells, device=place.device)
    up, back = row - cell // width, column - cell % width
    earlier = torch.where((up == 1) & (back == 0), MAX_WIDTH, MAX_WIDTH + up.clamp(max=2))
    return torch.where(up > 0, earlier, torch.where(up == 0, back.clamp(min=0), 0))
