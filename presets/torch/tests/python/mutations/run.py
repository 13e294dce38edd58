"""Usage: PATTERN [FOLDER]. Prints each changed call of the matching operators that crashes.

With a folder, it first builds the preset's checks there, and loads them. It needs `fence.c` preloaded.
"""

import ctypes
import mmap
import os
import re
import signal
import struct
import subprocess
import sys
import tomllib
import warnings
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from random import Random

import torch
from mutate import changed_call
from samples import copied, tensors_in, valid_calls
from torch.utils._pytree import tree_map_only

CALLS_PER_OPERATOR = 300
# A huge number can make a call slow, so that is no fault. Its operator is left after a few.
SECONDS_PER_CALL = 1
MOST_FAULTS = 3


def load_checks(folder):
    home, library = Path(torch.__file__).parent, f"{folder}/checks.so"
    includes = [f"-isystem{home}/include", f"-isystem{home}/include/torch/csrc/api/include"]
    source = ["-xc++", "/dev/null", "-include", "cpp/mended/dispatch.h"]
    links = [f"-L{home}/lib", "-ltorch_cpu", "-lc10"]
    subprocess.run(
        ["c++", "-std=gnu++20", "-shared", "-fPIC", *includes, *source, *links, "-o", library], check=True
    )
    ctypes.CDLL(library)


def alternatives(pattern):
    braces = re.search(r"\{([^{}]*)\}", pattern)
    if not braces:
        return [pattern]
    return [one for part in braces[1].split("|") for one in alternatives(pattern.replace(braces[0], part, 1))]


def guarded_by_the_shim():
    """Patterns for the operators that are `unsafe` or have a precondition, neither of which Python sees."""
    part = tomllib.loads(Path("pontoon.toml").read_text())["parts"]["tensor"]
    patterns = [one for rule in [*part["unsafe"], *part["requires"]] for one in alternatives(rule)]
    matches = [re.fullmatch(r"\??at::(?:Tensor\*?::|TensorBase::)?([\w*]+)(\(.*)?", one) for one in patterns]
    return [match[1] for match in matches if match]


def with_outputs(operator):
    """The overloads that take the same arguments, and tensors for the results."""

    def inputs(overload):
        return [(it.name, str(it.type)) for it in overload._schema.arguments if not it.is_out]

    overloads = (getattr(operator.overloadpacket, name) for name in operator.overloadpacket.overloads())
    return [other for other in overloads if other is not operator and inputs(other) == inputs(operator)]


def arguments_for(operator, plain, samples, number):
    random = Random(f"{operator} {number}")
    torch.manual_seed(number)
    sample = random.choice(samples)
    results = [] if operator is plain else tensors_in(plain(**copied(sample)))
    return changed_call(operator, sample, results, random)


def call_and_use(operator, arguments):
    results = [result for result in tensors_in(operator(**arguments)) if result.numel() < 100_000]
    for result in results:
        result.to_dense().clone()
    sum(result.sum().abs() for result in results if result.requires_grad).backward()


def faults(operator, plain, samples):
    """The number and the signal of each call that ends its process."""
    current, first = mmap.mmap(-1, 4), 0
    for _ in range(MOST_FAULTS):
        if os.fork() == 0:
            for output in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), output)
            ctypes.CDLL(None).raise_fence()
            for number in range(first, CALLS_PER_OPERATOR):
                current[:] = struct.pack("i", number)
                signal.alarm(SECONDS_PER_CALL)
                with suppress(Exception):
                    call_and_use(operator, arguments_for(operator, plain, samples, number))
            os._exit(0)
        status = os.wait()[1]
        if status == 0:
            return
        first = struct.unpack("i", current)[0] + 1
        yield first - 1, signal.Signals(os.WTERMSIG(status))


def described(tensor):
    return f"{tensor.layout} {tensor.dtype} {list(tensor.shape)}"


def main(pattern, folder=None):
    warnings.simplefilter("ignore")
    calls, skipped, count = valid_calls(), guarded_by_the_shim(), 0
    if folder:
        load_checks(folder)
    # The first backward pass imports more than a call has time for.
    torch.ones(1, requires_grad=True).abs().backward(torch.ones(1))
    for plain, samples in calls.items():
        name = plain.overloadpacket.__name__
        is_chosen = plain.namespace == "aten" and fnmatch(name, pattern) and plain._schema.arguments
        if not is_chosen or any(fnmatch(name, guarded) for guarded in skipped):
            continue
        for operator in [plain, *with_outputs(plain)]:
            count += 1
            for number, cause in faults(operator, plain, samples):
                if cause != signal.SIGALRM:
                    arguments = arguments_for(operator, plain, samples, number)
                    print(operator, cause.name, tree_map_only(torch.Tensor, described, arguments), flush=True)
    assert count > 0
    print(f"{count} overloads, with up to {CALLS_PER_OPERATOR} calls each", file=sys.stderr)


main(*sys.argv[1:])
