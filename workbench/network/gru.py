"""A GRU layer that trains quickly on processors."""

from typing import Any

import torch
from torch import Tensor, nn


class GRU(nn.Module):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.input = nn.Linear(inputs, 3 * hidden)
        self.recurrent = nn.Linear(hidden, 3 * hidden, bias=False)

    def forward(self, inputs: Tensor, state: Tensor | None = None) -> Tensor:
        # inputs: [B, T, inputs]; state: [B, hidden] -> [B, T, hidden]
        projected = self.input(inputs.transpose(0, 1).contiguous())
        if state is None:
            state = projected.new_zeros(len(inputs), projected.shape[2] // 3)
        if projected.requires_grad:
            weight = self.recurrent.weight.to(projected.dtype)
            stacked: Tensor = _Recurrence.apply(projected, state, weight)
            return stacked.transpose(0, 1)
        states = [state]
        for step in projected.unbind():
            states.append(_advance(step, self.recurrent(states[-1]), states[-1])[0])
        return torch.stack(states[1:], 1)


def tanh_(values: Tensor) -> Tensor:
    """In float32 a CPU's sigmoid is ten times as quick as its tanh."""
    if values.dtype != torch.float32 or values.requires_grad:
        return values.tanh_()
    return values.mul_(2).sigmoid_().mul_(2).sub_(1)


def _advance(inputs: Tensor, recurrent: Tensor, state: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor, Tensor]]:
    """The next state, and what its gradient needs."""
    hidden = state.shape[1]
    gates = torch.add(inputs[:, : 2 * hidden], recurrent[:, : 2 * hidden]).sigmoid_()
    recalled = recurrent[:, 2 * hidden :]
    new = tanh_(torch.addcmul(inputs[:, 2 * hidden :], gates[:, :hidden], recalled))
    return torch.lerp(new, state, gates[:, hidden:]), (gates, recalled, new)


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
