"""dpnp's arrays agree with numpy's."""

import importlib
import unittest
from collections.abc import Callable
from typing import Any

# Imported by name, since the type checker runs where neither is installed.
np = importlib.import_module("numpy")
dpnp = importlib.import_module("dpnp")

SHAPE = (131, 257)


class AgreesWithNumpy(unittest.TestCase):
    floats = np.random.default_rng(1).uniform(-4, 4, SHAPE)
    integers = np.random.default_rng(2).integers(0, 1000, SHAPE, dtype=np.int32)

    def compare(self, array: Any, function: Callable[[Any, Any], Any], error: float = 1e-9) -> None:
        """Calls `function` with each library and its own copy of the array."""
        found, wanted = function(dpnp, dpnp.array(array)), function(np, array.copy())
        self.assertEqual((found.dtype, found.shape), (wanted.dtype, wanted.shape))
        np.testing.assert_allclose(dpnp.asnumpy(found), wanted, rtol=error, atol=error)

    def test_creation(self) -> None:
        self.compare(self.floats, lambda xp, x: xp.linspace(0, 1, 257) + xp.eye(131, 257))

    def test_broadcast_arithmetic(self) -> None:
        self.compare(self.integers, lambda xp, n: (n * n[0] - n[:, :1]) // 7)

    def test_transcendental_functions(self) -> None:
        self.compare(self.floats, lambda xp, x: xp.logaddexp(xp.sin(x[:, ::2]), xp.exp(x[:, ::-2])))

    def test_half(self) -> None:
        self.compare(self.floats, lambda xp, x: xp.tanh(x.astype("float16")) * 2, 2e-3)

    def test_complex(self) -> None:
        self.compare(self.floats, lambda xp, x: xp.sqrt((x + 1j * x[::-1])[:, ::2]) / (2 - 1j))

    def test_reductions(self) -> None:
        for axis in (None, 0, 1):
            self.compare(self.floats, lambda xp, x: x.sum(axis=axis))
            self.compare(self.floats, lambda xp, x: x.argmax(axis=axis))

    def test_scan(self) -> None:
        self.compare(self.integers, lambda xp, n: xp.cumsum(n))

    def test_sorts(self) -> None:
        self.compare(self.floats, lambda xp, x: xp.sort(x, axis=None))
        self.compare(self.integers, lambda xp, n: xp.argsort(n, kind="stable"))

    def test_indexing(self) -> None:
        self.compare(self.floats, lambda xp, x: x[x > 1])
        self.compare(self.integers, lambda xp, n: xp.where(n > 500, n, n[n[:, 0] % 131]))

    def test_transposed_copy(self) -> None:
        self.compare(self.floats, lambda xp, x: xp.ascontiguousarray(x.T))

    def test_histogram(self) -> None:
        self.compare(self.integers, lambda xp, n: xp.bincount(n.ravel()))

    def test_functions_of_onemkl(self) -> None:
        self.compare(self.floats, lambda xp, x: xp.exp(x) @ x.T)
        self.compare(self.floats, lambda xp, x: xp.fft.fft(x))


if __name__ == "__main__":
    unittest.main()
