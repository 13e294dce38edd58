"""Usage: FOLDER [tiny]. Gets distilgpt2, or makes a tiny random model. Fine-tunes it as the Rust example does."""

import sys
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from torch.optim.lr_scheduler import CosineAnnealingLR, LambdaLR, SequentialLR
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

MODEL = "distilbert/distilgpt2"
TEXT = Path(__file__).parents[3] / "LICENSE-APACHE"
STEPS, WARM_UP = 20, 4


def get_model(folder: Path, is_tiny: bool) -> tuple[list[int], list[str]]:
    """Gives the text as tokens, and the text of each token."""
    text = " ".join(TEXT.read_text().split())
    if is_tiny:
        config = GPT2Config(
            vocab_size=128, n_positions=64, n_embd=32, n_layer=2, n_head=2, initializer_range=0.2
        )
        GPT2LMHeadModel(config).save_pretrained(folder)
        return list(text.encode()), [chr(code) for code in range(128)]
    snapshot_download(MODEL, local_dir=folder, allow_patterns=["config.json", "model.safetensors"])
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    return tokenizer(text)["input_ids"], [tokenizer.decode([token]) for token in range(len(tokenizer))]


def batches(rows: torch.Tensor) -> Iterator[torch.Tensor]:
    sampler = torch.utils.data.DistributedSampler(rows, num_replicas=1, rank=0)
    for epoch in count():
        sampler.set_epoch(epoch)
        yield from rows[list(sampler)].split(2)


def train(
    folder: Path, rows: torch.Tensor, steps: int, is_mixed: bool
) -> tuple[GPT2LMHeadModel, torch.Tensor]:
    model = GPT2LMHeadModel.from_pretrained(folder).train()
    matrices = {"params": [it for it in model.parameters() if it.dim() > 1], "weight_decay": 0.1}
    vectors = {"params": [it for it in model.parameters() if it.dim() == 1], "weight_decay": 0.0}
    optimizer = torch.optim.AdamW([matrices, vectors], lr=1e-4)
    curves = [LambdaLR(optimizer, lambda step: step / WARM_UP), CosineAnnealingLR(optimizer, STEPS - WARM_UP)]
    schedule = SequentialLR(optimizer, curves, [WARM_UP])
    torch.manual_seed(0)
    losses = []
    for batch in islice(batches(rows), steps):
        with torch.autocast("cpu", torch.bfloat16, enabled=is_mixed):
            scores = model(batch[:, :-1]).logits
            loss = torch.nn.functional.cross_entropy(scores.flatten(0, 1), batch[:, 1:].flatten())
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
    return model.eval(), torch.tensor(losses, dtype=torch.float64)


def main(folder: Path, is_tiny: bool) -> None:
    torch.manual_seed(0)
    tokens, words = get_model(folder / "model", is_tiny)
    rows = torch.tensor(tokens[: 24 * 33]).view(24, 33)
    _, mixed = train(folder / "model", rows, 3, is_mixed=True)
    model, losses = train(folder / "model", rows, STEPS, is_mixed=False)
    prompts = texts = rows[1:5, :6]
    with torch.no_grad():
        for _ in range(16):
            texts = torch.cat([texts, model(texts).logits[:, -1:].argmax(-1)], dim=1)
    results = {"mixed": mixed, "losses": losses, "generated": texts[:, 6:]}
    torch.save({"rows": rows, "prompts": prompts, "words": words, **results}, folder / "python.pt")


main(Path(sys.argv[1]), sys.argv[2:] == ["tiny"])
