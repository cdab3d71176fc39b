"""Linear layers in 8-bit arithmetic.

Activations are quantised with scales fixed here, not taken from each batch, so that a document's
answers never depend on its company.
"""

import numpy as np
import torch
from torch import Tensor, nn

from training.graph import Graph

# Without VNNI, x86 adds pairs of products in 16 bits, which full 8-bit weights could overflow.
_MOST_WEIGHT = 63


def _rounded(weight: Tensor, x: Tensor) -> tuple[Tensor, Tensor]:
    """Round (inputs, outputs) weights an input at a time, passing each error on to the inputs
    that can best make up for it (GPTQ, Frantar et al. 2022)."""
    scales, weight = weight.abs().amax(0) / _MOST_WEIGHT, weight.clone()
    gram = x.T @ x
    gram += 0.02 * gram.diagonal().mean() * torch.eye(len(gram))
    spread = torch.linalg.cholesky(
        torch.cholesky_inverse(torch.linalg.cholesky(gram.double())), upper=True
    ).float()
    values = torch.zeros_like(weight)
    for at in range(len(weight)):
        values[at] = (weight[at] / scales).round().clamp(-_MOST_WEIGHT, _MOST_WEIGHT)
        error = (weight[at] - values[at] * scales) / spread[at, at]
        weight[at + 1 :].addr_(spread[at, at + 1 :], error, alpha=-1)
    return values.to(torch.int8), scales


@torch.no_grad()
def products(g: Graph, x: str, sample: Tensor, *layers: nn.Linear) -> list[str]:
    """Layers that share an input, of which `sample` has typical rows."""
    sample = sample.float()
    # Wide channels are narrowed, and their weights widened to match.
    reach = sample.abs().amax(0)
    reach = torch.maximum(reach, reach.median())
    sample = sample / reach
    low, high = 1.1 * float(sample.min()), 1.1 * float(sample.max())
    step = np.float32((high - low) / 255)
    zero = np.uint8(round(-low / step))
    narrow = g("QuantizeLinear", g("Mul", x, 1 / reach), step, zero)
    outputs = []
    for layer in layers:
        values, scales = _rounded(layer.weight.cpu().T * reach[:, None], sample)
        operands = narrow, values, step, scales, zero, np.int8(0), layer.bias
        outputs.append(g("MatMulIntegerToFloat", *operands, domain="com.microsoft"))
    return outputs
