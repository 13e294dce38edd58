"""One rank of an all-reduce."""

import torch
from torch import distributed

distributed.init_process_group("gloo")
tensor = torch.tensor([10.0, 20.0])
distributed.all_reduce(tensor)
print(tensor.tolist())
distributed.barrier()
distributed.destroy_process_group()
