"""Times the step of `parallel_speed.rs` with DistributedDataParallel, on two ranks."""

import os
import sys
import time
from pathlib import Path

import torch
from torch import distributed, nn

WIDTH = 1024


def run(rank: int, folder: Path) -> None:
    torch.set_num_threads(1)
    distributed.init_process_group("gloo", (folder / "store").as_uri(), rank=rank, world_size=2)
    layers = [layer for _ in range(8) for layer in (nn.Linear(WIDTH, WIDTH), nn.ReLU())]
    net = nn.parallel.DistributedDataParallel(nn.Sequential(*layers))
    inputs, optimizer = torch.randn(64, WIDTH), torch.optim.SGD(net.parameters(), 0.01)
    times = []
    for _ in range(60):
        start = time.perf_counter()
        optimizer.zero_grad()
        net(inputs).sum().backward()
        optimizer.step()
        times.append(time.perf_counter() - start)
    (folder / f"milliseconds-{rank}").write_text(str(sorted(times)[30] * 1e3))
    distributed.destroy_process_group()


if __name__ == "__main__":
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    torch.multiprocessing.spawn(run, (Path(sys.argv[1]),), 2)  # type: ignore[attr-defined, no-untyped-call]
