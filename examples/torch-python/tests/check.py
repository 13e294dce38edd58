"""Usage: FOLDER. Calls the module `rusty` that lies there."""

import importlib
import sys

import torch

sys.path.insert(0, sys.argv[1])
rusty = importlib.import_module("rusty")

x = torch.arange(3.0)
assert rusty.double_(x) is x and x.tolist() == [0, 2, 4]

x.requires_grad_()
(expected,) = torch.autograd.grad(torch.nn.functional.silu(x).sum(), x)
for function in (rusty.silu, torch.ops.rusty.swish):
    (gradient,) = torch.autograd.grad(function(x).sum(), x)
    assert torch.allclose(gradient, expected)
assert torch.allclose(torch.ops.rusty.swish(x, beta=0.0), x / 2)

for wrong, error in [([1.0], TypeError), (x, RuntimeError)]:
    try:
        rusty.double_(wrong)
    except error:
        continue
    raise AssertionError(wrong)
print("checked")
