"""Usage: FILE. Saves inputs, and Python's results where libtorch's C++ has others."""

import operator
import sys

import torch
from safetensors.torch import save_file


def arithmetic():
    operators = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
    operators |= {"%": operator.mod, "&": operator.and_, "|": operator.or_, "^": operator.xor}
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
                    except (RuntimeError, TypeError):
                        continue


save_file({name: tensor.clone() for name, tensor in arithmetic()}, sys.argv[1])
