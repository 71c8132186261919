"""The writer for training: frozen 8-bit matrices in the runtime's basis, and LoRA factors beside them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.models.runtime.onnx import llama
from engine.models.runtime.onnx.checkpoint import Checkpoint
from engine.models.runtime.onnx.quantization import Floats, quantize, rotate, rotation
from engine.models.runtime.onnx.shape import PROJECTIONS, Shape

RANK = 8
SCALE = 2.0
"""LoRA's alpha over its rank."""
FROZEN_SHARE = 0.25
"""The lowest layers get no adapter, which spares their backward pass."""


def _product(x: Tensor, codes: Tensor) -> Tensor:
    """`x @ codes` in 8 bits, with a scale for each row."""
    scales = torch.maximum(x.amax(dim=1, keepdim=True), -x.amin(dim=1, keepdim=True)).clamp(min=1e-20) / 127
    return torch._int_mm((x / scales).round_().to(torch.int8), codes).float().mul_(scales)


class _QuantizedLinear(torch.autograd.Function):
    """Both passes run in 8 bits, with a straight-through gradient."""

    @staticmethod
    def forward(ctx, x: Tensor, codes: Tensor, scales: Tensor) -> Tensor:
        ctx.save_for_backward(codes, scales)
        return _product(x, codes.T).mul_(scales)

    @staticmethod
    def backward(ctx, gradient: Tensor) -> tuple[Tensor, None, None]:
        codes, scales = ctx.saved_tensors
        return _product(gradient * scales, codes), None, None


class Projection(nn.Module):
    """`rotated` is for inputs that have outliers, as in `Graph.linear`."""

    def __init__(self, weight: Floats, rank: int, rotated: bool) -> None:
        super().__init__()
        outputs, inputs = weight.shape
        self.gain = SCALE * torch.from_numpy(weight).norm(dim=1)
        """Makes an update relative to its row of weights, so that one learning rate suits every matrix."""
        self.codes, self.scales = map(torch.from_numpy, quantize(rotate(weight) if rotated else weight))
        self.rotation = [torch.tensor(part).bfloat16() for part in rotation(inputs)] if rotated else None
        self.a = nn.Parameter(torch.randn(inputs, rank) / (3 * inputs) ** 0.5) if rank else None
        self.b = nn.Parameter(torch.zeros(rank, outputs)) if rank else None

    def forward(self, x: Tensor) -> Tensor:
        even, halved = x, x.bfloat16()
        if self.rotation:
            outer, inner = self.rotation
            even = (outer @ (halved.view(len(x), len(outer), -1) @ inner)).flatten(1).float()
        product = _QuantizedLinear.apply(even, self.codes, self.scales)
        if self.a is None:
            return product
        return product.add_(halved @ self.a.bfloat16() @ (self.gain * self.b).bfloat16())


class Layer(nn.ModuleDict):
    def __init__(self, checkpoint: Checkpoint, number: int, rank: int) -> None:
        super().__init__()
        self.shape, self.epsilon = Shape.of(checkpoint.config), checkpoint.config["rms_norm_eps"]
        for name in PROJECTIONS:
            weight = llama.projection(checkpoint, number, name)
            self[name] = Projection(weight, rank, rotated=name in ("output", "down"))

    def forward(self, x: Tensor, angles: Tensor, mask: Tensor) -> Tensor:
        _, heads, groups, size = self.shape
        qkv = self["qkv"](self.normalize(x)).view(1, len(x), -1, size).transpose(1, 2)
        turned, values = qkv.split([heads + groups, groups], dim=1)
        first, second = turned.chunk(2, dim=3)
        cos, sin = angles.cos(), angles.sin()
        turned = torch.cat([first * cos - second * sin, second * cos + first * sin], dim=3)
        queries, keys = turned.bfloat16().split([heads, groups], dim=1)
        keys, values = (each.bfloat16().repeat_interleave(heads // groups, dim=1) for each in (keys, values))
        attended = (queries @ keys.mT).masked_fill_(~mask, -torch.inf).softmax(dim=3) @ values
        x = x + self["output"](attended.transpose(1, 2).reshape(len(x), -1))
        gate, up = self["gate_up"](self.normalize(x)).chunk(2, dim=1)
        return x + self["down"](functional.silu(gate) * up)

    def normalize(self, x: Tensor) -> Tensor:
        return functional.rms_norm(x, x.shape[1:], eps=self.epsilon)


class Llama(nn.Module):
    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        count, _, _, size = Shape.of(checkpoint.config)
        self.embedding = torch.from_numpy(llama.embedding(checkpoint))
        self.head = torch.from_numpy(llama.head(checkpoint)).bfloat16()
        self.rates = checkpoint.config["rope_theta"] ** -(torch.arange(size // 2) / (size // 2))
        self.layers = nn.ModuleList(
            Layer(checkpoint, number, RANK * (number >= FROZEN_SHARE * count)) for number in range(count)
        )

    def forward(self, tokens: Tensor, positions: Tensor, mask: Tensor, wanted: Tensor) -> Tensor:
        """The logits after the `wanted` tokens."""
        x, angles = self.embedding[tokens], positions[:, None] * self.rates
        for layer in self.layers:
            x = layer(x, angles, mask)
        return (self.layers[-1].normalize(x[wanted]).bfloat16() @ self.head.T).float()

    def factors(self) -> dict[str, Floats]:
        """As `Adapter` holds them."""
        return {
            name: factor.detach().numpy()
            for number, layer in enumerate(self.layers)
            for part, each in layer.items()
            if each.a is not None
            for name, factor in zip(Shape.factors(number, part), (each.a, each.gain * each.b), strict=True)
        }
