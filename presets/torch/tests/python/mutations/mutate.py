"""Changes a valid call a little."""

from contextlib import suppress

import torch
from samples import copied, tensors_in
from torch.utils._pytree import tree_map_only

INTEGERS = [
    0,
    0,
    -1,
    -1,
    -2,
    1,
    1,
    2,
    2,
    3,
    4,
    5,
    9,
    64,
    -64,
    2**31 - 1,
    -(2**31),
    2**62,
    2**63 - 1,
    -(2**63),
]
FLOATS = [0.0, -1.0, 0.5, 2.0, 1e-30, 1e30, -1e30, float("nan"), float("inf"), float("-inf")]
DTYPES = [torch.float64, torch.bfloat16, torch.complex64, torch.int64, torch.int32, torch.uint8, torch.bool]
OTHER_KINDS = [
    torch.Tensor.to_sparse,
    torch.Tensor.to_sparse_csr,
    lambda tensor: torch.quantize_per_tensor(tensor, 0.1, 0, torch.quint8),
]


def with_sizes(tensor, sizes):
    return tensor.flatten()[torch.arange(torch.Size(sizes).numel()) % tensor.numel()].reshape(sizes)


def changed_tensor(tensor, random):
    sizes = list(tensor.shape)
    match random.randrange(8):
        case 0 | 1:
            axis = random.randrange(len(sizes))
            sizes[axis] = random.choice([0, 1, sizes[axis] - 1, sizes[axis] + 1, sizes[axis] * 20])
            return with_sizes(tensor, sizes)
        case 2:
            return with_sizes(tensor, random.choice([[], [0], sizes[1:], [1, *sizes], [*sizes, 2]]))
        case 3:
            return tensor.to(random.choice(DTYPES))
        case 4:
            transposed = tensor.transpose(0, -1).contiguous().transpose(0, -1)
            return random.choice([transposed, with_sizes(tensor, []).expand(sizes)])
        case 5:
            return random.choice(OTHER_KINDS)(tensor)
    tensor = with_sizes(tensor, sizes)
    elements = random.choice([slice(None), random.randrange(tensor.numel())])
    tensor.view(-1)[elements] = random.choice(FLOATS if tensor.is_floating_point() else INTEGERS)
    return tensor


def changed(value, kind, random):
    """`kind` is the schema's type."""
    if isinstance(value, torch.Tensor):
        return changed_tensor(value, random)
    if isinstance(value, list | tuple) and value:
        at = random.randrange(len(value))
        part = changed(value[at], kind, random)
        return random.choice([[], value[:-1], [part] * len(value), [*value[:at], part, *value[at + 1 :]]])
    if "bool" in kind:
        return not value
    if "ScalarType" in kind:
        return random.choice(DTYPES)
    # Safe Rust has only the enumerators of these.
    if "MemoryFormat" in kind:
        return random.choice([torch.contiguous_format, torch.preserve_format, torch.channels_last])
    if "Layout" in kind:
        return random.choice([torch.strided, torch.sparse_coo, torch.sparse_csr])
    return random.choice(FLOATS if "float" in kind or isinstance(value, float) else INTEGERS)


def changed_call(operator, sample, results, random):
    """The arguments by name. `results` are what the operator's outputs start as, if it has any."""
    parameters = operator._schema.arguments
    outputs = [parameter for parameter in parameters if parameter.is_out]
    arguments = {parameter.name: parameter.default_value for parameter in parameters}
    arguments |= {name: value for name, value in copied(sample).items() if name in arguments}
    arguments |= {output.name: copied(result) for output, result in zip(outputs, results, strict=False)}
    for parameter in random.choices(outputs or parameters, k=random.choice([1, 1, 2, 3])):
        with suppress(Exception):
            if outputs and random.random() < 0.3:
                arguments[parameter.name] = random.choice(tensors_in(arguments))
            else:
                arguments[parameter.name] = changed(
                    arguments[parameter.name], str(parameter.real_type), random
                )
    if operator._schema.is_mutable or random.random() < 0.4:
        return arguments
    return tree_map_only(
        torch.Tensor, lambda it: it.detach().requires_grad_(it.is_floating_point()), arguments
    )
