"""OpenCL C's arithmetic types."""

from dataclasses import dataclass, replace

_BYTES = {"char": 1, "short": 2, "int": 4, "long": 8, "float": 4, "double": 8}
_SIGNED = {1: "char", 2: "short", 4: "int", 8: "long"}


@dataclass(frozen=True)
class Type:
    scalar: str
    lanes: int = 1

    def __str__(self) -> str:
        return self.scalar + self.suffix

    @property
    def suffix(self) -> str:
        return str(self.lanes) if self.lanes > 1 else ""

    @property
    def is_float(self) -> bool:
        return self.scalar in ("float", "double")

    @property
    def is_unsigned(self) -> bool:
        return self.scalar.startswith("u")

    @property
    def scalar_bytes(self) -> int:
        return _BYTES[self.scalar.removeprefix("u")]

    @property
    def bytes(self) -> int:
        return self.scalar_bytes * self.lanes

    @property
    def element(self) -> "Type":
        return Type(self.scalar)

    @property
    def unsigned(self) -> "Type":
        """The unsigned integers of the same size."""
        return replace(self, scalar="u" + _SIGNED[self.scalar_bytes])

    def convert(self, value: str) -> str:
        return f"convert_{self}({value})" if self.lanes > 1 else f"({self})({value})"


INT = Type("int")
UINT = Type("uint")

# The more common ones are repeated.
SCALARS = [Type(name) for name in 3 * ["int", "uint", "float"] + ["char", "uchar", "short"]]
SCALARS += [Type(name) for name in ("ushort", "long", "ulong", "double")]
LANES = (2, 2, 3, 4, 4, 4, 4, 8, 16)
