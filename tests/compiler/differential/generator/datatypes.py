"""OpenCL C's arithmetic types."""

from dataclasses import dataclass, replace
from functools import cached_property

_BYTES = {"char": 1, "short": 2, "int": 4, "long": 8, "half": 2, "float": 4, "double": 8}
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
        return self.scalar in ("half", "float", "double")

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

    @cached_property
    def least(self) -> int:
        return 0 if self.is_unsigned else -(1 << 8 * self.scalar_bytes - 1)

    @cached_property
    def most(self) -> int:
        return self.least + (1 << 8 * self.scalar_bytes) - 1

    @property
    def limits(self) -> tuple[int, ...]:
        """Both ends of an integer type, and the values on either side of them."""
        return tuple(end + step for end in (self.least, self.most) for step in (-1, 0, 1))

    def wrap(self, value: int) -> int:
        return (value - self.least) % (self.most - self.least + 1) + self.least

    def clamp(self, value: int) -> int:
        return max(self.least, min(value, self.most))

    def literal(self, value: int) -> str:
        """Of an integer that this scalar type holds."""
        if value == LONG.least:
            return "LONG_MIN"
        return (
            str(value)
            if self == INT and value >= 0
            else f"({self}){value}{'UL' * (value > LONG.most)}"
        )

    def convert(self, value: str) -> str:
        return f"convert_{self}({value})" if self.lanes > 1 else f"({self})({value})"


INT = Type("int")
UINT = Type("uint")
LONG = Type("long")
ULONG = Type("ulong")

# The more common ones are repeated.
SCALARS = [Type(name) for name in 3 * ["int", "uint", "float"] + ["char", "uchar", "short"]]
SCALARS += [Type(name) for name in ("ushort", "long", "ulong", "double")]
INTEGERS = [kind for kind in SCALARS if not kind.is_float]
LANES = (2, 2, 3, 4, 4, 4, 4, 8, 16)
