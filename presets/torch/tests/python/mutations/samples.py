"""Valid calls of ATen's operators: those that op_db's samples and the recurrent layers lead to."""

from collections import defaultdict
from contextlib import suppress
from itertools import islice

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

SAMPLES_PER_DTYPE = 14
CALLS_PER_OPERATOR = 24
LARGEST_TENSOR = 1500
COMPOSITE = torch._C.DispatchKey.CompositeImplicitAutograd


def tensors_in(tree):
    return [leaf for leaf in tree_leaves(tree) if isinstance(leaf, torch.Tensor)]


def copied(tree):
    return tree_map_only(torch.Tensor, torch.clone, tree)


def is_small(tensor):
    return tensor.layout == torch.strided and tensor.is_cpu and 0 < tensor.numel() <= LARGEST_TENSOR


class Recorder(TorchDispatchMode):
    """Keeps one call for each operator and form of arguments, and then those that it is made of."""

    def __init__(self):
        super().__init__()
        self.calls = defaultdict(dict)
        # Those that are being taken apart. Some call themselves.
        self.open = set()

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        kwargs, kept = kwargs or {}, self.calls[operator]
        if len(kept) < CALLS_PER_OPERATOR and all(map(is_small, tensors_in((args, kwargs)))):
            names = (parameter.name for parameter in operator._schema.arguments)
            named = dict(zip(names, args, strict=False)) | kwargs
            form = tree_map_only(torch.Tensor, lambda tensor: (tensor.dim(), tensor.dtype), named)
            kept.setdefault(repr(form), copied(named))
        has_kernel = operator.has_kernel_for_dispatch_key
        if operator in self.open or not has_kernel(COMPOSITE) or has_kernel(torch._C.DispatchKey.CPU):
            return operator(*args, **kwargs)
        self.open.add(operator)
        try:
            with self:
                return operator._op_dk(COMPOSITE, *args, **kwargs)
        finally:
            self.open.remove(operator)


def valid_calls():
    """By operator, each as its arguments by name."""
    recorder = Recorder()
    # Only here does an operator that is made of others reach the recorder.
    with torch.inference_mode():
        for info in op_db:
            for dtype in info.supported_dtypes("cpu") & {torch.float32, torch.int64}:
                for sample in islice(info.sample_inputs("cpu", dtype), SAMPLES_PER_DTYPE):
                    with suppress(Exception), recorder:
                        info.op(sample.input, *sample.args, **sample.kwargs)
        packed = torch.nn.utils.rnn.pack_sequence([torch.rand(3, 3), torch.rand(2, 3)])
        for kind in (torch.nn.LSTM, torch.nn.GRU, torch.nn.RNN):
            layer = kind(3, 2, num_layers=2)
            with recorder:
                layer(packed)
                layer(torch.rand(4, 2, 3))
    return {operator: list(calls.values()) for operator, calls in recorder.calls.items() if calls}
