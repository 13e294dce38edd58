"""Usage: FILE arithmetic|attention. Saves inputs, and Python's results where libtorch's C++ has others."""

import operator
import sys

import torch
from safetensors.torch import save_file
from torch import nn


def arithmetic():
    operators = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
    for dtype in [
        "bool",
        "uint8",
        "int8",
        "int16",
        "int32",
        "int64",
        "float16",
        "bfloat16",
        "float32",
        "float64",
    ]:
        tensor = torch.tensor([1, 2, 7]).to(getattr(torch, dtype))
        yield dtype, tensor
        for sign, apply in operators.items():
            for number in (3, 0.3):
                for name, operands in [
                    (f"{number}{sign}", (number, tensor)),
                    (f"{sign}{number}", (tensor, number)),
                ]:
                    try:
                        yield f"{dtype} {name}", apply(*operands)
                    except RuntimeError:
                        continue


def attention():
    x, future = torch.randn(3, 1, 8), torch.ones(3, 3).triu(1).bool()
    model = nn.Transformer(8, 2, 1, 1).eval()
    encoder, decoder = model.encoder.layers[0], model.decoder.layers[0]
    for prefix, module in {
        "model": model,
        "encoder": encoder,
        "decoder": decoder,
        "heads": encoder.self_attn,
    }.items():
        yield from ((f"{prefix}/{name}", tensor) for name, tensor in module.state_dict().items())
    yield "x", x
    for kind, mask in {"boolean": future, "floating": future * -2.0}.items():
        yield kind, mask
        yield f"{kind} heads", encoder.self_attn(x, x, x, attn_mask=mask)[0]
        yield f"{kind} encoder", encoder(x, mask)
        yield f"{kind} decoder", decoder(x, x, mask, mask)
        yield f"{kind} model", model(x, x, mask, mask, mask)


torch.manual_seed(0)
tensors = {"arithmetic": arithmetic, "attention": attention}[sys.argv[2]]()
save_file({name: tensor.detach().clone().contiguous() for name, tensor in tensors}, sys.argv[1])
