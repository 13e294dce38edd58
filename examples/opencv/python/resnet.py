"""Usage: FOLDER. Exports a trained ResNet-18 as ONNX, with a photograph and PyTorch's scores for it."""

import json
import sys
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors.torch import load_file
from sklearn.datasets import load_sample_image
from torch import nn

WEIGHTS = "timm/resnet18.a1_in1k"
# Its configuration has the names of ImageNet's classes.
LABELS = "microsoft/resnet-50"


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)
        shrink = [nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)]
        self.downsample = nn.Sequential(*(shrink if stride > 1 else []))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return (self.bn2(self.conv2(self.bn1(self.conv1(x)).relu())) + self.downsample(x)).relu()


def resnet18() -> nn.Module:
    """With the names that the published weights have."""
    net = nn.Sequential()
    net.add_module("conv1", nn.Conv2d(3, 64, 7, 2, 3, bias=False))
    net.add_module("bn1", nn.BatchNorm2d(64))
    net.add_module("shrink", nn.Sequential(nn.ReLU(), nn.MaxPool2d(3, 2, 1)))
    for number, (inputs, outputs) in enumerate([(64, 64), (64, 128), (128, 256), (256, 512)], start=1):
        net.add_module(f"layer{number}", nn.Sequential(Block(inputs, outputs), Block(outputs, outputs)))
    net.add_module("pool", nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten()))
    net.add_module("fc", nn.Linear(512, 1000))
    net.load_state_dict(load_file(hf_hub_download(WEIGHTS, "model.safetensors")))
    return net.eval()


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    photograph = Image.fromarray(load_sample_image("flower.jpg")[:, 106:533]).resize((224, 224))
    photograph.save(folder / "photograph.png")

    pixels = torch.frombuffer(bytearray(photograph.tobytes()), dtype=torch.uint8).view(1, 224, 224, 3) / 255
    mean, deviation = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
    batch, net = ((pixels - mean) / deviation).permute(0, 3, 1, 2).contiguous(), resnet18()
    with torch.no_grad():
        (folder / "scores.txt").write_text("\n".join(map(str, net(batch)[0].tolist())))
    # An operator set that OpenCV 4.6 reads.
    torch.onnx.export(net, (batch,), folder / "resnet18.onnx", opset_version=11, dynamo=False)

    names = json.loads(Path(hf_hub_download(LABELS, "config.json")).read_text())["id2label"]
    (folder / "labels.txt").write_text("\n".join(names[str(number)] for number in range(len(names))))


main(Path(sys.argv[1]))
