"""Usage: FOLDER. Reads what Rust saved, in both formats, and saves an answer."""

import sys
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

folder = Path(sys.argv[1])
layer = torch.nn.Linear(2, 3)
layer.load_state_dict(load_file(folder / "layer.safetensors"))
assert torch.equal(torch.jit.load(folder / "layer.pt").weight, layer.weight)

answer = {name: tensor.t().contiguous() for name, tensor in load_file(folder / "dtypes.safetensors").items()}
assert all(str(tensor.dtype) == f"torch.{name}" for name, tensor in answer.items())
save_file(answer | {"output": layer(torch.ones(2))}, folder / "answer.safetensors")
