"""Teams of a company, one row a team. It is made to be hard for the data alone.

Every relation is a straight line with Gaussian noise, so several directions can only come from knowledge, and the
effect of pay is so weak that only the tests notice it.
"""

from numpy import ndarray

from .simulation import Noise, SimulatedSystem

SYSTEM = SimulatedSystem()


@SYSTEM.variable(decimals=1)
def workload(noise: Noise) -> ndarray:
    return 100 + noise.gaussian(14)


@SYSTEM.variable(decimals=1)
def manager_support(noise: Noise) -> ndarray:
    return 58 + noise.gaussian(10)


@SYSTEM.variable(decimals=1)
def pay(noise: Noise) -> ndarray:
    return 100 + noise.gaussian(8)


@SYSTEM.variable(decimals=1)
def overtime_hours(noise: Noise, workload: ndarray) -> ndarray:
    return 0.2 * workload + noise.gaussian(3)


@SYSTEM.variable(decimals=1)
def stress(noise: Noise, overtime_hours: ndarray) -> ndarray:
    return 14 + 1.8 * overtime_hours + noise.gaussian(7)


@SYSTEM.variable(decimals=1)
def sick_days(noise: Noise, stress: ndarray) -> ndarray:
    return 3 + 0.14 * stress + noise.gaussian(1.5)


@SYSTEM.variable(decimals=1)
def job_satisfaction(noise: Noise, stress: ndarray, manager_support: ndarray) -> ndarray:
    return 56 - 0.5 * stress + 0.5 * manager_support + noise.gaussian(6)


@SYSTEM.variable(decimals=1)
def resignations(noise: Noise, job_satisfaction: ndarray, pay: ndarray) -> ndarray:
    return 37 - 0.25 * job_satisfaction - 0.04 * pay + noise.gaussian(2.5)
