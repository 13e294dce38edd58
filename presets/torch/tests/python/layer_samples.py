"""Usage: FILE. Saves module_db's samples of each layer, with Python's outputs and gradients."""

import inspect
import re
import sys
import warnings

import torch
from torch.testing._internal.common_modules import module_db
from torch.utils._pytree import tree_leaves, tree_map_only

NOT_IN_CPP = "Lazy|CircularPad|GaussianNLLLoss|Hardswish|RMSNorm"
UNSAFE = "FractionalMaxPool"
SIZES = ("kernel_size", "stride", "padding", "output_size")


def options_of(layer, given):
    """None if libtorch has no such options."""
    name = layer.__name__
    options = dict(inspect.signature(layer).bind(*given.args, **given.kwargs).arguments)
    options |= options.pop("kwargs", {})
    if "encoder_layer" in options:
        inner = options.pop("encoder_layer")
        options |= {
            "d_model": inner.linear1.in_features,
            "nhead": inner.self_attn.num_heads,
            "dim_feedforward": inner.linear1.out_features,
            "dropout": inner.dropout.p,
            "activation": inner.activation,
            "bias": inner.linear1.bias is not None,
            "batch_first": inner.self_attn.batch_first,
            "norm_first": inner.norm_first,
        }
    if name.startswith(("Transformer", "LayerNorm")) and not options.pop("bias", True):
        return None
    if options.pop("norm_first", False):
        return None
    for key, value in options.items():
        if key in SIZES and isinstance(value, int):
            options[key] = [value] * int(name[-2]) * (2 if "Pad" in name else 1)
        elif callable(value):
            options[key] = value.__name__
    return {key.replace("lambd", "lambda"): value for key, value in options.items()}


def with_each_kind_of_mask(inputs):
    yield inputs
    masks = {name: mask for name, mask in inputs.items() if name.endswith("mask") and mask is not None}
    if masks:
        yield inputs | {
            name: mask if mask.is_floating_point() else mask * -2.0 for name, mask in masks.items()
        }
        yield inputs | {
            name: torch.rand(mask.shape).triu(1) > 0.5 for name, mask in masks.items() if mask.dim() > 1
        }


def fresh(tensor):
    return tensor.detach().clone().requires_grad_(tensor.requires_grad)


def run(layer, inputs):
    inputs = tree_map_only(torch.Tensor, fresh, inputs)
    before = {name: tensor.clone() for name, tensor in layer.state_dict().items()}
    outputs = tree_leaves(layer(**inputs))
    loss = sum((out * torch.arange(out.numel()).cos().view(out.shape)).sum() for out in outputs)
    leaves = [it for it in tree_leaves(inputs) if isinstance(it, torch.Tensor)] + list(layer.parameters())
    leaves = [it for it in leaves if it.requires_grad]
    gradients = torch.autograd.grad(loss, leaves, materialize_grads=True) if leaves else []
    return {
        "inputs": inputs,
        "state": before,
        "outputs": [it.detach() for it in outputs],
        "input gradients": list(gradients[: len(leaves) - len(list(layer.parameters()))]),
        "parameter gradients": dict(zip(reversed(dict(layer.named_parameters())), reversed(gradients))),
        "state after": {name: tensor.clone() for name, tensor in layer.state_dict().items()},
    }


def samples_of(info, training):
    name = info.module_cls.__name__
    for sample in info.module_inputs_func(info, "cpu", torch.float32, requires_grad=True, training=training):
        made, called = sample.constructor_input, sample.forward_input
        options = options_of(info.module_cls, made)
        layer = info.module_cls(*made.args, **made.kwargs).train(training)
        inputs = dict(inspect.signature(layer.forward).bind(*called.args, **called.kwargs).arguments)
        is_random = training and any(isinstance(it, torch.nn.Dropout) and it.p for it in layer.modules())
        if options is None or is_random:
            continue
        if None in options.get("output_size", ()):
            sizes = next(iter(inputs.values())).shape[-len(options["output_size"]) :]
            options["output_size"] = [
                own if it is None else it for it, own in zip(options["output_size"], sizes)
            ]
        # libtorch's attention has the batch second, which is all the same to an input with none.
        is_turned = re.match("Transformer|Multihead", name) and options.pop("batch_first", False)
        if is_turned and next(iter(inputs.values())).dim() == 3:
            continue
        for each in with_each_kind_of_mask(inputs):
            yield {"layer": name, "options": options, "training": training, **run(layer, each)}


warnings.simplefilter("ignore")
torch.manual_seed(0)
known = [info for info in module_db if not re.match(f"{NOT_IN_CPP}|{UNSAFE}", info.module_cls.__name__)]
torch.save(
    [it for info in known for training in (False, True) for it in samples_of(info, training)], sys.argv[1]
)
