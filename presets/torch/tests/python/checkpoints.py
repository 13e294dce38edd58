"""Usage: FOLDER write|check. Saves files as people do, or reads what Rust has written."""

import argparse
import json
import sys
import zipfile
from pathlib import Path

import torch
from safetensors.torch import save_file

folder = Path(sys.argv[1])


def state():
    dtypes = "bool uint8 int8 int16 int32 int64 uint16 uint32 uint64 float16 bfloat16 float32 float64"
    dtypes += " complex64 complex128 float8_e4m3fn float8_e5m2 float8_e4m3fnuz float8_e5m2fnuz"
    base = torch.arange(12.0).view(3, 4)
    views = {
        "base": base,
        "tied": base,
        "columns": base.t()[1:3],
        "spread": base[0, 1].expand(2),
        "none": base[:0],
    }
    complex_ = torch.tensor([1 + 2j])
    others = {
        "conjugate": complex_.conj(),
        "scalar": torch.tensor(7),
        "naïve \n'name": torch.nn.Parameter(base + 1),
    }
    return (
        {name: torch.arange(6).view(2, 3).to(getattr(torch, name)) for name in dtypes.split()}
        | views
        | others
    )


class Command:
    def __reduce__(self):
        return Path.touch, (folder / "was run",)


def write():
    torch.save(state(), folder / "state.pt")
    torch.save(state(), folder / "protocol4.pt", pickle_protocol=4)
    save_file(
        {
            name: it.detach().resolve_conj().contiguous().clone().view(-1).view(torch.uint8)
            for name, it in state().items()
        },
        folder / "bytes.safetensors",
    )
    layer = torch.nn.Linear(2, 3)
    torch.save(layer.state_dict(), folder / "layer.pt")
    torch.save(layer.state_dict(), folder / "old.pt", _use_new_zipfile_serialization=False)
    # What a GPU's tensors are saved as differs only in this word.
    with zipfile.ZipFile(folder / "layer.pt") as source, zipfile.ZipFile(folder / "gpu.pt", "w") as copy:
        for name in source.namelist():
            bytes_ = source.read(name)
            copy.writestr(
                name,
                bytes_.replace(b"\x03\0\0\0cpu", b"\x06\0\0\0cuda:1") if name.endswith(".pkl") else bytes_,
            )
    optimizer = torch.optim.Adam(layer.parameters())
    layer(torch.ones(2)).sum().backward()
    optimizer.step()
    run = {"model": layer.state_dict(), "optimizer": optimizer.state_dict(), "epoch": 3}
    torch.save(run, folder / "run.pt")
    torch.save(run | {"args": argparse.Namespace(rate=1)}, folder / "args.pt")
    torch.save(layer, folder / "whole.pt")
    torch.save({"weight": Command()}, folder / "command.pt")
    torch.save({"weight": torch.eye(2).to_sparse()}, folder / "sparse.pt")
    (folder / "shards").mkdir()
    for name, tensor in layer.state_dict().items():
        save_file({name: tensor}, folder / f"shards/{name}.safetensors")
    index = {"weight_map": {name: f"{name}.safetensors" for name in layer.state_dict()}}
    (folder / "shards/model.safetensors.index.json").write_text(json.dumps(index), encoding="utf-8-sig")


def check():
    for mmap in (False, True):
        ours, theirs = torch.load(folder / "again.pt", mmap=mmap), state()
        assert list(ours) == list(theirs) and ours["base"].data_ptr() == ours["tied"].data_ptr()
        for name, tensor in theirs.items():
            assert ours[name].dtype == tensor.dtype and ours[name].tolist() == tensor.tolist(), name
    run = torch.load(folder / "run again.pt")
    layer = torch.nn.Linear(2, 3)
    layer.load_state_dict(run["model"])
    torch.optim.Adam(layer.parameters()).load_state_dict(run["optimizer"])
    assert run["epoch"] == 3 and run["optimizer"]["param_groups"][0]["betas"] == (0.9, 0.999)


{"write": write, "check": check}[sys.argv[2]]()
