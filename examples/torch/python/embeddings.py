"""Usage: FOLDER. Exports all-MiniLM-L6-v2 as a .pt2 package, with some sentences and Python's embeddings."""

import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES = [
    "A cat sleeps on the warm windowsill.",
    "The kitten is napping in the sun.",
    "Interest rates rose again this quarter.",
    "Rust calls C++ through generated bindings.",
]


class Embedder(torch.nn.Module):
    """The encoder, then the mean over tokens and the normalisation that the model's card asks for."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(MODEL)

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        states = self.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state
        weights = mask.unsqueeze(-1).to(states.dtype)
        return torch.nn.functional.normalize((states * weights).sum(1) / weights.sum(1), dim=1)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    encoded = AutoTokenizer.from_pretrained(MODEL)(SENTENCES, padding=True, return_tensors="pt")
    tokens, mask = encoded["input_ids"], encoded["attention_mask"]
    embedder = Embedder().eval()
    with torch.no_grad():
        embeddings = embedder(tokens, mask)
        program = torch.export.export(embedder, (tokens, mask))
        torch._inductor.aoti_compile_and_package(program, package_path=str(folder / "model.pt2"))
    save_file({"tokens": tokens, "mask": mask, "embeddings": embeddings}, folder / "sentences.safetensors")
    (folder / "sentences.txt").write_text("\n".join(SENTENCES))


main(Path(sys.argv[1]))
