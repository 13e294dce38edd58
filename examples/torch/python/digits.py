"""Usage: FOLDER. Writes scikit-learn's digits, a net's first weights, and Python's first losses with them.

The data is the UCI "Optical Recognition of Handwritten Digits" set, by E. Alpaydin and C. Kaynak (CC BY 4.0).
"""

import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from sklearn.datasets import load_digits
from torch import nn
from torch.nn import functional

BATCH = 32
HELD_OUT = 360
COMPARED_STEPS = 20


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(1, 16, 3, padding=1)
        self.second = nn.Conv2d(16, 32, 3, padding=1)
        self.classes = nn.Linear(32 * 4 * 4, 10)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        features = self.second(self.first(images).relu()).relu()
        scores: torch.Tensor = self.classes(functional.max_pool2d(features, 2).flatten(1))
        return scores


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    digits = load_digits()
    order = torch.randperm(len(digits.target))
    images = (torch.tensor(digits.images, dtype=torch.float32).unsqueeze(1) / 16)[order]
    labels = torch.tensor(digits.target)[order]
    data = {
        "train.images": images[HELD_OUT:],
        "train.labels": labels[HELD_OUT:],
        "test.images": images[:HELD_OUT],
        "test.labels": labels[:HELD_OUT],
    }
    save_file({name: part.clone() for name, part in data.items()}, folder / "digits.safetensors")

    net = Net()
    save_file(net.state_dict(), folder / "initial.safetensors")
    optimizer = torch.optim.Adam(net.parameters(), lr=3e-3)
    batches = list(zip(data["train.images"].split(BATCH), data["train.labels"].split(BATCH)))
    losses = []
    for batch, answers in batches[:COMPARED_STEPS]:
        optimizer.zero_grad()
        loss = functional.cross_entropy(net(batch), answers)
        loss.backward()
        optimizer.step()
        losses.append(loss.detach())
    save_file({"losses": torch.stack(losses)}, folder / "python-losses.safetensors")


main(Path(sys.argv[1]))
