"""A GRU layer that trains quickly on processors."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

_MINUS_ONE = torch.tensor(-1.0)  # a Python number would be made into a tensor at every step


class Start(NamedTuple):
    """The states that B sequences go on from. One that several share is held, and multiplied, only once."""

    states: Tensor  # [N, hidden]
    origin: Tensor | None = None  # [B] each sequence's row of `states`, unless each has its own

    def spread(self, values: Tensor) -> Tensor:
        # [N, ...] -> [B, ...]
        return values if self.origin is None else values.index_select(0, self.origin)


class GRU(nn.Module):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.input = nn.Linear(inputs, 3 * hidden)
        self.recurrent = nn.Linear(hidden, 3 * hidden, bias=False)

    def forward(self, inputs: Tensor, start: Start | None = None) -> Tensor:
        # inputs: [B, T, inputs] -> [B, T, hidden]
        return self.recur(self.project(inputs), start)

    def project(self, inputs: Tensor) -> Tensor:
        # [B, T, inputs] -> [T, B, 3 * hidden]
        projected: Tensor = self.input(inputs.transpose(0, 1).contiguous())
        return projected

    def recur(self, projected: Tensor, start: Start | None = None) -> Tensor:
        if start is None:
            start = Start(projected.new_zeros(projected.shape[1], projected.shape[2] // 3))
        state = start.spread(start.states)
        if projected.requires_grad:
            weight = self.recurrent.weight.to(projected.dtype)
            stacked: Tensor = _Recurrence.apply(projected, state, weight)
            return stacked.transpose(0, 1)
        first, *rest = projected.unbind()
        states = [_advance(first, start.spread(self.recurrent(start.states)), state)[0]]
        for step in rest:
            states.append(_advance(step, self.recurrent(states[-1]), states[-1])[0])
        return torch.stack(states, 1) if rest else states[0].unsqueeze(1)


def tanh_(values: Tensor) -> Tensor:
    """In float32 a CPU's sigmoid is ten times as quick as its tanh."""
    if values.dtype != torch.float32 or values.requires_grad:
        return values.tanh_()
    return torch.add(_MINUS_ONE, values.add_(values).sigmoid_(), alpha=2, out=values)


def _advance(inputs: Tensor, recurrent: Tensor, state: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor, Tensor]]:
    """The next state, and what its gradient needs."""
    sizes = 2 * state.shape[1], state.shape[1]
    gate_inputs, proposed = inputs.split_with_sizes(sizes, 1)
    gate_recurrent, recalled = recurrent.split_with_sizes(sizes, 1)
    gates = torch.add(gate_inputs, gate_recurrent).sigmoid_()
    reset, update = gates.chunk(2, 1)
    new = tanh_(torch.addcmul(proposed, reset, recalled))
    return torch.lerp(new, state, update), (gates, recalled, new)


class _Recurrence(torch.autograd.Function):
    """On a CPU, nn.GRU adds up a whole weight gradient at every step; here one product gives it at the end."""

    @staticmethod
    def forward(context: Any, projected: Tensor, state: Tensor, weight: Tensor) -> Tensor:
        states, context.steps = [state], []
        for inputs in projected:
            state, parts = _advance(inputs, state @ weight.T, state)
            states.append(state)
            context.steps.append(parts)
        stacked = torch.stack(states)
        context.save_for_backward(stacked, weight)
        return stacked[1:]

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states, weight = context.saved_tensors
        hidden = states.shape[2]
        to_recurrent = states.new_empty(*gradients[0].shape[:2], 3 * hidden)
        to_new = torch.empty_like(states[1:])
        carried = torch.zeros_like(states[0])
        for step, (gates, recalled, new) in reversed(list(enumerate(context.steps))):
            total = carried + gradients[0][step]
            carried = total * gates[:, hidden:]
            to_new[step] = torch.ops.aten.tanh_backward(total - carried, new)
            to_gates = torch.cat([to_new[step] * recalled, total * (states[step] - new)], 1)
            to_recurrent[step, :, : 2 * hidden] = torch.ops.aten.sigmoid_backward(to_gates, gates)
            torch.mul(to_new[step], gates[:, :hidden], out=to_recurrent[step, :, 2 * hidden :])
            carried.addmm_(to_recurrent[step], weight)
        to_weight = to_recurrent.flatten(0, 1).T @ states[:-1].flatten(0, 1)
        to_recurrent[..., 2 * hidden :] = to_new
        return to_recurrent, carried, to_weight
