"""Usage: FOLDER script|package. Saves small models as TorchScript, or as an AOTInductor package."""

import sys
from pathlib import Path

import torch


class Affine(torch.nn.Module):
    """Its second output is its own weight."""

    def __init__(self):
        super().__init__()
        self.weight = torch.nn.Parameter(torch.tensor([2.0, 3.0]))

    def forward(self, x):
        return x * self.weight + 1, self.weight

    @torch.jit.export
    def describe(self, sizes: list[int], label: str):
        return {label: sum(sizes)}


class Counter(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("calls", torch.zeros(1))

    def forward(self, x):
        self.calls += 1
        return x + self.calls


class Shaped(torch.nn.Module):
    def forward(self, a, b, right, twice, left):
        return a + b + twice.view(2, -1).sum(0), left @ right


folder = Path(sys.argv[1])
if sys.argv[2] == "script":
    torch.jit.script(Affine()).save(folder / "affine.pt")
    torch.jit.script(Counter()).save(folder / "counter.pt")
else:
    program = torch.export.export(Affine(), (torch.ones(2),))
    torch._inductor.aoti_compile_and_package(program, package_path=str(folder / "affine.pt2"))
    length, rows = torch.export.Dim("length", max=2**30), torch.export.Dim("rows")
    inputs = (torch.ones(6), torch.ones(6), torch.ones(4, 3), torch.ones(12), torch.ones(2, 4))
    shapes = ({0: length}, {0: length}, {0: rows}, {0: 2 * length}, {1: rows})
    program = torch.export.export(Shaped(), inputs, dynamic_shapes=shapes)
    torch._inductor.aoti_compile_and_package(program, package_path=str(folder / "shaped.pt2"))
