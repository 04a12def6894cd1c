"""The network: convolutions down to 25 frames a second, dilated residual layers, then pooling.

It follows the x-vector design (Snyder et al., 2018). Contours are a picture one band high, so the
same layers serve both inputs.
"""

import numpy as np
import torch
from torch import Tensor, nn

from pylid.arrays import Floats
from pylid.neural.features import CONTOUR_CHANNELS, contour_features, mel_features
from pylid.neural.inputs import MEL_BANDS
from pylid.neural.settings import Shape

EMBEDDING_SIZE = 128
DILATIONS = (1, 2, 3, 4)


class Network(nn.Module):
    def __init__(self, shape: Shape, num_languages: int) -> None:
        super().__init__()
        self.shape, width = shape, shape.channels
        if shape.input == "mel":
            maps = width // 6
            self.stem = nn.Sequential(
                _layer(1, maps, (5, 5), stride=2),
                _Residual(_layer(maps, maps, (3, 3))),
                _layer(maps, 2 * maps, (3, 3), stride=2),
                _Residual(_layer(2 * maps, 2 * maps, (3, 3))),
                _layer(2 * maps, width, (MEL_BANDS // 4, 1)),
            )
        else:
            self.stem = nn.Sequential(
                _layer(CONTOUR_CHANNELS, width, (1, 5), stride=2),
                _layer(width, width, (1, 5), stride=2),
            )
        self.context = nn.Sequential(
            *(_Residual(_layer(width, width, (1, 3), dilation=step)) for step in DILATIONS),
            _layer(width, 2 * width, (1, 1)),
        )
        self.embed = nn.Sequential(
            nn.BatchNorm1d(4 * width),
            nn.Linear(4 * width, EMBEDDING_SIZE),
            nn.BatchNorm1d(EMBEDDING_SIZE),
        )
        self.classify = nn.Sequential(nn.ReLU(), nn.Linear(EMBEDDING_SIZE, num_languages))
        self.to(memory_format=torch.channels_last)

    def features(self, frames: Tensor) -> Tensor:
        if self.shape.input == "mel":
            return mel_features(frames)
        return contour_features(frames, self.shape.view)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """The logits and the embeddings of a batch."""
        hidden = self.context(self.stem(features.contiguous(memory_format=torch.channels_last)))
        # This keeps the order in memory, or the gradients would take a slow path.
        hidden = hidden.permute(0, 2, 3, 1).flatten(1, 2).float()
        mean = hidden.mean(1)
        deviation = (((hidden * hidden).mean(1) - mean * mean).clamp(min=0) + 1e-4).sqrt()
        embeddings = self.embed(torch.cat([mean, deviation], 1))
        return self.classify(embeddings), embeddings

    def stored_tensors(self) -> list[Tensor]:
        return [tensor for tensor in self.state_dict().values() if tensor.is_floating_point()]


def flatten(tensors: list[Tensor]) -> Floats:
    """Weights are stored as one plain array, since torch's own files are pickles."""
    return np.concatenate([tensor.cpu().numpy().ravel() for tensor in tensors])


def fill(tensors: list[Tensor], values: Floats) -> None:
    parts = torch.from_numpy(values).split([tensor.numel() for tensor in tensors])  # type: ignore[no-untyped-call]
    for tensor, part in zip(tensors, parts, strict=True):
        tensor.copy_(part.reshape(tensor.shape))


def _layer(
    inputs: int, outputs: int, size: tuple[int, int], stride: int = 1, dilation: int = 1
) -> nn.Module:
    # An even height takes in all the bands at once.
    padding = size[0] // 2 * (size[0] % 2), size[1] // 2 * dilation
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, padding, (1, dilation), bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _Residual(nn.Module):
    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, hidden: Tensor) -> Tensor:
        return hidden.add(self.layer(hidden))
