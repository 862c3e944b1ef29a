"""The Muon optimiser. torch's own works in bfloat16, which is very slow on most CPUs, and takes no convolutions."""

from collections.abc import Iterable

import torch
from torch import Tensor

NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # Jordan et al. 2024


class Muon(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(parameters, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                update = _orthogonal(weight.grad.lerp(momentum.lerp_(weight.grad, 0.07), 0.93).flatten(1))
                size = 0.2 * max(update.shape) ** 0.5  # as large as Adam's step, so that both share one rate
                weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(
                    update.view_as(weight), alpha=group["lr"] * size
                )


def _orthogonal(x: Tensor) -> Tensor:
    if x.shape[0] > x.shape[1]:
        return _orthogonal(x.T).T.contiguous()
    a, b, c = NEWTON_SCHULZ
    x = x / (x.norm() + 1e-12)
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
