#!/usr/bin/env python3
"""Fits the library's polynomials by Remez's method: fit.py > coefficients.cl. Needs mpmath."""

import struct
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mpmath import mp  # type: ignore

mp.dps = 70
Real = Any
GRID_POINTS = 300


@dataclass
class Fit:
    """Minimises the relative error of whole(x) = known(x) + factor(x) * P(variable(x))."""

    name: str
    formula: str
    terms: dict[int, int]  # By the bits of the type.
    low: Real
    high: Real
    whole: Callable[[Real], Real]
    known: Callable[[Real], Real]
    factor: Callable[[Real], Real]
    variable: Callable[[Real], Real] = lambda x: x
    # What an error is measured against, if not whole(x).
    magnitude: Callable[[Real], Real] | None = None


def odd(name: str, terms: dict[int, int], high: Real, whole: Callable[[Real], Real]) -> Fit:
    formula = f"{name.lower()}(x) = x + x^3 P(x^2)"
    return Fit(name, formula, terms, 0, high, whole, lambda x: x, lambda x: x**3, lambda x: x * x)


def power_of(base: int) -> Fit:
    reach = 0.501 * mp.log(2, base)
    return Fit(f"EXP{base}", f"{base}^x = 1 + x P(x)", {32: 6, 64: 11}, -reach, reach,
               lambda x: base**x, lambda x: 1, lambda x: x)


def erf(bits: int, terms: int, high: Real) -> Fit:
    return Fit("ERF", "log(erfc(x)) = x P(x)", {bits: terms}, 0, high,
               lambda x: mp.log(mp.erfc(x)), lambda x: 0, lambda x: x,
               magnitude=lambda x: mp.erf(x) / mp.erfc(x))


def erfc(bits: int, terms: int, high: Real) -> Fit:
    return Fit("ERFC", "erfc(x) exp(x^2) (1 + 2 x) = 1 + t P(t - 1/2), where t = x / (x + 3)",
               {bits: terms}, 0, high, lambda x: mp.erfc(x) * mp.exp(x * x) * (1 + 2 * x),
               lambda x: 1, lambda x: x / (x + 3), lambda x: x / (x + 3) - 0.5)


ROOT2 = mp.sqrt(2)
LOG_REACH = (ROOT2 - 1) / (ROOT2 + 1)
# The reductions may miss the nearest multiple by a little.
QUADRANT = mp.pi / 4 + 0.015
FITS = [
    Fit("EXP", "exp(x) - 1 = x + x^2 P(x)", {32: 5, 64: 10}, -0.347, 0.347,
        mp.expm1, lambda x: x, lambda x: x * x),
    power_of(2),
    power_of(10),
    odd("SINH", {32: 3, 64: 7}, 1, mp.sinh),
    Fit("LOG", "log(1 + x) = x + x^2 P(x)", {32: 8}, ROOT2 / 2 - 1, ROOT2 - 1,
        mp.log1p, lambda x: x, lambda x: x * x),
    Fit("LOG", "2 atanh(x) = 2 x + x^3 P(x^2)", {64: 7}, 0, LOG_REACH,
        lambda x: 2 * mp.atanh(x), lambda x: 2 * x, lambda x: x**3, lambda x: x * x),
    Fit("POW", "2 atanh(x) / log(2) = 2 x / log(2) + x^3 P(x^2)", {32: 3}, 0, LOG_REACH,
        lambda x: 2 * mp.atanh(x) / mp.ln2, lambda x: 2 * x / mp.ln2, lambda x: x**3,
        lambda x: x * x),
    Fit("POW", "2 atanh(x) / log(2) = 2 (x + x^3 / 3) / log(2) + x^5 P(x^2)", {64: 7}, 0, LOG_REACH,
        lambda x: 2 * mp.atanh(x) / mp.ln2, lambda x: 2 * (x + x**3 / 3) / mp.ln2, lambda x: x**5,
        lambda x: x * x),
    Fit("CBRT", "1 / cbrt(1 + x) = P(x)", {32: 5, 64: 5}, ROOT2 / 2 - 1, ROOT2 - 1,
        lambda x: 1 / mp.cbrt(1 + x), lambda x: 0, lambda x: 1),
    odd("SIN", {32: 3, 64: 6}, QUADRANT, mp.sin),
    Fit("COS", "cos(x) = 1 + x^2 P(x^2)", {32: 3, 64: 7}, 0, QUADRANT,
        mp.cos, lambda x: 1, lambda x: x * x, lambda x: x * x),
    Fit("NATIVE_SIN", "sin(x) = x + x^3 P(x^2)", {32: 4}, 0, mp.pi / 2,
        mp.sin, lambda x: x, lambda x: x**3, lambda x: x * x),
    odd("ASIN", {32: 5, 64: 12}, 0.5, mp.asin),
    odd("ATAN", {32: 8, 64: 19}, 1, mp.atan),
    erf(32, 8, 4),
    erf(64, 23, 6),
    erfc(32, 8, 10.1),
    erfc(64, 21, 27.3),
    Fit("GAMMA", "gamma(x) exp(x) / x^(x - 1/2) = P(1 / x)", {64: 8}, 3, 53,
        lambda x: mp.gamma(x) * mp.exp(x) / x ** (x - 0.5), lambda x: 0, lambda x: 1,
        lambda x: 1 / x),
]


def alternating_peaks(errors: list[Real], count: int) -> list[int]:
    peaks: list[int] = []
    for index, error in enumerate(errors):
        if not peaks or (error > 0) != (errors[peaks[-1]] > 0):
            peaks.append(index)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = index
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def solve(fit: Fit, terms: int) -> tuple[list[Real], Real]:
    """The coefficients from the constant up, and the greatest relative error."""
    angles = [mp.pi * (i + 0.5) / GRID_POINTS for i in range(GRID_POINTS)]
    grid = [fit.low + (fit.high - fit.low) * (1 - mp.cos(angle)) / 2 for angle in angles]
    variables = [fit.variable(x) for x in grid]
    targets = [(fit.whole(x) - fit.known(x)) / fit.factor(x) for x in grid]
    weights = [abs(fit.factor(x) / (fit.magnitude or fit.whole)(x)) for x in grid]

    peaks = [(GRID_POINTS - 1) * (i + 1) // (terms + 1) for i in range(terms + 1)]
    while True:
        rows = [[variables[peak] ** power for power in range(terms)] + [(-1) ** i / weights[peak]]
                for i, peak in enumerate(peaks)]
        *coefficients, level = mp.lu_solve(mp.matrix(rows), [targets[peak] for peak in peaks])
        errors = [weight * (mp.polyval(coefficients[::-1], variable) - target)
                  for variable, target, weight in zip(variables, targets, weights)]
        worst = max(abs(error) for error in errors)
        if worst < 1.01 * abs(level):
            return coefficients, worst
        peaks = alternating_peaks(errors, terms + 1)


def literal(value: Real, bits: int) -> str:
    if bits == 64:
        return float(value).hex()
    digits, exponent = struct.unpack("f", struct.pack("f", float(value)))[0].hex().split("p")
    return f"{digits[:-7]}p{exponent}f"


def main() -> None:
    print("// Written by fit.py. Each list starts at the constant term.")
    for fit in FITS:
        for bits, terms in fit.terms.items():
            coefficients, error = solve(fit, terms)
            print(f"\n// {fit.formula}, within {float(error):.1e}")
            text = ", ".join(literal(value, bits) for value in coefficients)
            print(" \\\n  ".join([f"#define {fit.name}_{bits}", *textwrap.wrap(text, 96)]))


if __name__ == "__main__":
    main()
