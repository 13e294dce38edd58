"""Usage: FILE. Saves what Python's schedules, scaler, sampler, autocast and printing give."""

import sys
import warnings

import torch
from torch.optim import SGD, AdamW
from torch.optim import lr_scheduler as curves

CURVES = {
    "linear": lambda it: curves.LinearLR(it, 0.25, 1.0, 5),
    "cosine": lambda it: curves.CosineAnnealingLR(it, 8, 0.01),
    "one cycle": lambda it: curves.OneCycleLR(it, [0.1, 0.02], total_steps=12),
    "closure": lambda it: curves.LambdaLR(it, lambda step: 1 / (step + 1)),
    "warm-up": lambda it: curves.SequentialLR(
        it, [curves.LambdaLR(it, lambda step: step / 3), curves.CosineAnnealingLR(it, 9)], [3]
    ),
}


def descend(kind, curve):
    first, second = (torch.tensor([1.0, -2.0], dtype=torch.float64, requires_grad=True) for _ in range(2))
    groups = [
        {"params": [first], "lr": 0.1, "weight_decay": 0.5},
        {"params": [second], "lr": 0.02, "weight_decay": 0},
    ]
    optimizer = kind(groups)
    schedule, trail = curve(optimizer), []
    for _ in range(12):
        optimizer.zero_grad()
        (first * second).pow(2).sum().backward()
        optimizer.step()
        trail.append(
            torch.cat([first, second, torch.tensor(schedule.get_last_lr(), dtype=torch.float64)]).detach()
        )
        schedule.step()
    return torch.stack(trail)


def scale():
    weight = torch.ones(1, requires_grad=True)
    optimizer, trail = SGD([weight], 0.1), []
    scaler = torch.amp.GradScaler("cpu", init_scale=1024.0, growth_interval=2)
    for factor in [1.0, 2.0, 1e36, 1.0, float("nan"), 1.0, 1.0, 3.0]:
        optimizer.zero_grad()
        scaler.scale((weight * factor).sum()).backward()
        scaler.step(optimizer)
        scaler.update()
        trail += [weight.item(), scaler.get_scale()]
    return torch.tensor(trail)


def shard(rank):
    sampler = torch.utils.data.DistributedSampler(range(10), num_replicas=3, rank=rank, seed=5)
    return [index for epoch in range(2) for index in (sampler.set_epoch(epoch), *sampler)[1:]]


def large():
    ramp = torch.arange(2400.0)
    yield from (ramp, ramp.view(2, 30, 40) / 7 + 100, ramp.long().view(40, 60) - 5, ramp.view(-1, 2) > 3)
    yield from (
        ramp.double().view(8, 300).log() + 1,
        ramp.view(4, 600) * 1e-7,
        torch.zeros(40, 40).requires_grad_(),
    )


warnings.simplefilter("ignore")
x = torch.randn(4, 4)
with torch.autocast("cpu", torch.bfloat16):
    mixed = (x @ x).softmax(0), torch.nn.functional.mse_loss(x @ x, x)
saved = {
    f"{kind.__name__} {name}": descend(kind, curve) for kind in (SGD, AdamW) for name, curve in CURVES.items()
}
saved |= {
    "scaled": scale(),
    "shards": torch.tensor([shard(rank) for rank in range(3)]),
    "x": x,
    "mixed": mixed,
}
torch.save(saved | {"printed": [(tensor, str(tensor)) for tensor in large()]}, sys.argv[1])
