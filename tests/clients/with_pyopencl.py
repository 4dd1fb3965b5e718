"""PyOpenCL's arrays and algorithms agree with numpy."""

import importlib
import unittest

# Imported by name, since the type checker runs where neither is installed.
np = importlib.import_module("numpy")
cl = importlib.import_module("pyopencl")
for part in ("algorithm", "array", "clmath", "clrandom", "elementwise", "scan"):
    importlib.import_module(f"pyopencl.{part}")

COUNT = 20_011


class AgreesWithNumpy(unittest.TestCase):
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    floats = np.random.default_rng(1).uniform(-4, 4, COUNT).astype(np.float32)
    integers = np.random.default_rng(2).integers(0, 1000, COUNT, dtype=np.int32)

    def test_arithmetic(self) -> None:
        x = cl.array.to_device(self.queue, self.floats)
        np.testing.assert_allclose((x * x).get(), self.floats * self.floats)
        np.testing.assert_allclose(cl.clmath.sin(x).get(), np.sin(self.floats), atol=1e-6)

    def test_elementwise_kernel(self) -> None:
        kernel = cl.elementwise.ElementwiseKernel(
            self.context, "int *x, int a", "x[i] = x[i] % 2 ? a * x[i] + 1 : x[i] / 2"
        )
        x = cl.array.to_device(self.queue, self.integers)
        kernel(x, 3)
        n = self.integers
        np.testing.assert_array_equal(x.get(), np.where(n % 2, 3 * n + 1, n // 2))

    def test_reduction(self) -> None:
        x = cl.array.to_device(self.queue, self.integers)
        self.assertEqual(cl.array.sum(x).get(), self.integers.sum())

    def test_scan(self) -> None:
        x = cl.array.to_device(self.queue, self.integers)
        cl.scan.InclusiveScanKernel(self.context, np.int32, "a+b", neutral="0")(x)
        np.testing.assert_array_equal(x.get(), np.cumsum(self.integers))

    def test_sort(self) -> None:
        sort = cl.algorithm.RadixSort(self.context, "int *x", key_expr="x[i]", sort_arg_names=["x"])
        (result,), _ = sort(cl.array.to_device(self.queue, self.integers), key_bits=10)
        np.testing.assert_array_equal(result.get(), np.sort(self.integers))

    def test_random_numbers(self) -> None:
        generator = cl.clrandom.PhiloxGenerator(self.context, seed=3)
        x = generator.uniform(self.queue, COUNT, np.float32).get()
        # Six standard deviations of a bin's count.
        np.testing.assert_allclose(np.histogram(x, 10, (0, 1))[0], COUNT / 10, atol=255)


if __name__ == "__main__":
    unittest.main()
