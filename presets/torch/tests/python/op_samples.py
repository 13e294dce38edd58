"""Usage: OUT OPERATOR... Writes op_db's samples for ATen overloads, with Python's answers, as JSON."""

import json
import sys
import warnings
from itertools import islice

import torch
from torch.testing._internal.common_methods_invocations import op_db

SAMPLES_PER_DTYPE = 8
LARGEST_TENSOR = 20_000
ENUMS = {
    torch.contiguous_format: 0,
    torch.preserve_format: 1,
    torch.channels_last: 2,
    torch.channels_last_3d: 3,
}


def encode_tensor(tensor):
    if tensor.layout != torch.strided or tensor.numel() > LARGEST_TENSOR:
        raise ValueError("not worth sending")
    dense = torch.empty(tensor.numel(), dtype=tensor.dtype).copy_(tensor.detach().reshape(-1))
    data = dense.view(torch.uint8).numpy().tobytes().hex()
    return {"dtype": torch.ops.prim.dtype(tensor), "sizes": list(tensor.shape), "hex": data}


def encode_number(number):
    # Text keeps infinities, which JSON lacks.
    if isinstance(number, complex):
        return {"Complex": [repr(number.real), repr(number.imag)]}
    if isinstance(number, float):
        return {"Float": repr(number)}
    return {"Bool" if isinstance(number, bool) else "Int": number}


def encode_argument(value, kind, length):
    """`kind` is the schema's type, and `length` how often a lone number is repeated for a list."""
    if value is None:
        return "None"
    kind = kind.removeprefix("Optional[").removesuffix("]") if kind.startswith("Optional[") else kind
    if isinstance(value, torch.Tensor) != (kind == "Tensor"):
        raise ValueError("Python converts between tensors and numbers, and C++ does not")
    if kind.startswith("List[") and not isinstance(value, (list, tuple)):
        value = [value] * (length or 1)
    encoders = {
        "Tensor": lambda: {"Tensor": encode_tensor(value)},
        "List[Tensor]": lambda: {"Tensors": [encode_tensor(tensor) for tensor in value]},
        "List[int]": lambda: {"Ints": [int(number) for number in value]},
        "List[float]": lambda: {"Floats": [float(number) for number in value]},
        "number": lambda: encode_number(value),
        "float": lambda: encode_number(float(value)),
        "int": lambda: {"Int": int(value)},
        "bool": lambda: {"Bool": bool(value)},
        "str": lambda: {"Text": value},
        "ScalarType": lambda: {"Int": torch.ops.prim.dtype(torch.empty(0, dtype=value))},
        "MemoryFormat": lambda: {"Int": ENUMS[value]},
    }
    return encoders[kind]()


def encode_result(result):
    if isinstance(result, (list, tuple)):
        return [tensor for part in result for tensor in encode_result(part)]
    return [encode_tensor(torch.as_tensor(result))]


def encode_sample(overload, sample):
    declared = overload._schema.arguments
    given = dict(zip((argument.name for argument in declared), (sample.input, *sample.args)))
    given |= sample.kwargs
    kinds = {argument.name: (str(argument.real_type), argument.N) for argument in declared}
    arguments = {name: encode_argument(value, *kinds[name]) for name, value in given.items()}
    return {
        "arguments": arguments,
        "results": encode_result(overload(sample.input, *sample.args, **sample.kwargs)),
    }


def samples_of(operator):
    name, _, variant = operator.partition(".")
    overload = getattr(getattr(torch.ops.aten, name), variant or "default")
    for info in op_db:
        if name not in (
            info.name.replace(".", "_"),
            info.aten_name,
            info.name.removeprefix("nn.functional."),
        ):
            continue
        for dtype in (torch.float32, torch.int64, torch.complex64):
            if info.supports_dtype(dtype, "cpu"):
                yield from islice(fitting(overload, info.sample_inputs("cpu", dtype)), SAMPLES_PER_DTYPE)


def fitting(overload, samples):
    for sample in samples:
        # Its result would be random.
        if sample.kwargs.get("dropout_p"):
            continue
        try:
            yield encode_sample(overload, sample)
        except (RuntimeError, TypeError, ValueError, KeyError, IndexError):
            # The sample is for another overload.
            continue


warnings.simplefilter("ignore")
with open(sys.argv[1], "w") as out:
    json.dump({operator: list(samples_of(operator)) for operator in sys.argv[2:]}, out)
