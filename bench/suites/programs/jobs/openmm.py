"""OpenMM simulates a box of water, with a neighbour list, PME and constraints."""

# mypy: disable-error-code="import"

from typing import Any

import openmm
from openmm import app, unit

from suites.programs.jobs.job import check, check_close, step

BOX_NANOMETRES = 3.0
STEPS = 20


def context_on(platform: str, system: Any, properties: dict[str, str]) -> Any:
    integrator = openmm.VerletIntegrator(2 * unit.femtoseconds)
    return openmm.Context(system, integrator, openmm.Platform.getPlatform(platform), properties)


def forces(context: Any) -> Any:
    return context.getState(forces=True).getForces(asNumpy=True)._value


def energy(context: Any) -> float:
    return float(context.getState(energy=True).getPotentialEnergy()._value)


def positions(context: Any) -> Any:
    return context.getState(positions=True).getPositions(asNumpy=True)._value


def simulate(name: str, system: Any, start: Any, steps: int) -> None:
    step(name)
    device = context_on("OpenCL", system, {"OpenCLPlatformIndex": "0", "DeviceIndex": "0"})
    host = context_on("CPU", system, {"Threads": "1"})
    for context in (device, host):
        context.setPositions(start)
        context.setVelocitiesToTemperature(300 * unit.kelvin, 1)
        context.getIntegrator().step(steps)
    moved = positions(host) - start
    check_close(f"{name}: the atoms' motion", positions(device) - start, moved, 1e-2)
    host.setPositions(positions(device))
    check_close(f"{name}: the forces", forces(device), forces(host), 1e-3)
    check(f"{name}: the energy", abs(energy(device) / energy(host) - 1) < 1e-3)


def main() -> None:
    field = app.ForceField("tip3p.xml")
    box = app.Modeller(app.Topology(), [])
    box.addSolvent(field, boxSize=openmm.Vec3(1, 1, 1) * BOX_NANOMETRES)
    system = field.createSystem(
        box.topology, app.PME, nonbondedCutoff=0.9 * unit.nanometers, constraints=app.HBonds
    )
    simulate("water", system, box.positions.value_in_unit(unit.nanometers), STEPS)


if __name__ == "__main__":
    main()
