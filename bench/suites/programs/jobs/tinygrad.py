"""tinygrad trains a small convolutional network, and runs a transformer block."""

# mypy: disable-error-code="import"

from typing import Any

import numpy
from numpy.lib.stride_tricks import sliding_window_view
from tinygrad import Tensor

from suites.programs.jobs.job import check_close, floats, random, step

BATCH, CLASSES, LEARNING_RATE, TRAINING_STEPS = 64, 10, 0.05, 3
TOKENS, WIDTH, HEADS = 256, 256, 4


def softmax(x: Any) -> Any:
    powers = numpy.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def windows(x: Any) -> Any:
    return sliding_window_view(sliding_window_view(x, 3, 2), 3, 3)


def convolve(x: Any, filters: Any) -> Any:
    return numpy.einsum("nchwij,fcij->nfhw", windows(x), filters, optimize=True)


def filter_gradient(x: Any, output_gradient: Any) -> Any:
    return numpy.einsum("nchwij,nfhw->fcij", windows(x), output_gradient, optimize=True)


def gradients_by_numpy(images: Any, labels: Any, weights: list[Any]) -> list[Any]:
    first, second, dense = weights
    hidden = convolve(images, first).clip(0)
    features = convolve(hidden, second).clip(0)
    batch, channels, height, width = features.shape
    pooled = features.reshape(batch, channels, height // 2, 2, width // 2, 2).mean((3, 5))
    flat = pooled.reshape(batch, -1)

    by_logits = (softmax(flat @ dense) - numpy.eye(CLASSES)[labels]) / batch
    by_pooled = (by_logits @ dense.T).reshape(pooled.shape)
    by_features = by_pooled.repeat(2, 2).repeat(2, 3) / 4 * (features > 0)
    padded = numpy.pad(by_features, [(0, 0), (0, 0), (2, 2), (2, 2)])
    by_hidden = convolve(padded, second[..., ::-1, ::-1].swapaxes(0, 1)) * (hidden > 0)
    return [
        filter_gradient(images, by_hidden),
        filter_gradient(hidden, by_features),
        flat.T @ by_logits,
    ]


def train() -> None:
    step("convnet")
    weights = [floats(16, 3, 3, 3) / 3, floats(32, 16, 3, 3) / 6, floats(6272, CLASSES) / 50]
    for _ in range(TRAINING_STEPS):
        images = floats(BATCH, 3, 32, 32)
        labels = random.integers(0, CLASSES, BATCH, numpy.int32)
        first, second, dense = parameters = [Tensor(weight) for weight in weights]
        features = Tensor(images).conv2d(first).relu().conv2d(second).relu()
        logits = features.avg_pool2d().flatten(1) @ dense
        gradients = logits.sparse_categorical_crossentropy(Tensor(labels)).gradient(*parameters)
        Tensor.realize(*gradients)
        expected = gradients_by_numpy(images, labels, weights)
        for weight, gradient, reference in zip(weights, gradients, expected):
            check_close("a gradient", gradient.numpy(), reference, 5e-3)
            weight -= LEARNING_RATE * gradient.numpy()


def normalize(x: Any) -> Any:
    return (x - x.mean(-1, keepdims=True)) / numpy.sqrt(x.var(-1, keepdims=True) + 1e-5)


def split_heads(x: Any) -> Any:
    return x.reshape(-1, TOKENS, HEADS, WIDTH // HEADS)


def block_by_numpy(x: Any, weights: list[Any]) -> Any:
    *projections, output, up, down = weights
    q, k, v = (split_heads(normalize(x) @ weight).swapaxes(1, 2) for weight in projections)
    attended = softmax(q @ k.swapaxes(2, 3) / (WIDTH // HEADS) ** 0.5) @ v
    x = x + attended.swapaxes(1, 2).reshape(x.shape) @ output
    wide = normalize(x) @ up
    return x + (wide / (1 + numpy.exp(-wide))) @ down


def block(x: Any, weights: list[Any]) -> Any:
    *projections, output, up, down = weights
    q, k, v = (split_heads(x.layernorm() @ weight).transpose(1, 2) for weight in projections)
    x = x + q.scaled_dot_product_attention(k, v).transpose(1, 2).reshape(x.shape) @ output
    return x + (x.layernorm() @ up).silu() @ down


def transform() -> None:
    step("transformer")
    shapes = [(WIDTH, WIDTH)] * 4 + [(WIDTH, 4 * WIDTH), (4 * WIDTH, WIDTH)]
    weights = [floats(*shape) / 8 for shape in shapes]
    for _ in range(3):
        x = floats(4, TOKENS, WIDTH)
        actual = block(Tensor(x), [Tensor(weight) for weight in weights]).numpy()
        check_close("the block's output", actual, block_by_numpy(x, weights), 1e-4)


if __name__ == "__main__":
    train()
    transform()
