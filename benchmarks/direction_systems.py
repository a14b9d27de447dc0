"""Simulated businesses for judging pairwise direction. They are not among the app's examples."""

import numpy as np
from numpy import ndarray
from scipy.special import expit

from core.examples import Noise, SimulatedSystem

SOFTWARE, LENDER, HOTEL = SimulatedSystem(), SimulatedSystem(), SimulatedSystem()
SYSTEMS = {
    "Customer accounts of a subscription software company.": SOFTWARE,
    "Personal loans made by a bank.": LENDER,
    "Daily records of a hotel.": HOTEL,
}


def _by(categories: ndarray, **amounts: float) -> ndarray:
    return np.array([amounts[category] for category in categories])


def _yes(noise: Noise, log_odds: ndarray) -> ndarray:
    return np.where(noise.uniform(0, 1) < expit(log_odds), "yes", "no")


@SOFTWARE.variable()
def industry(noise: Noise) -> ndarray:
    return noise.category(retail=0.4, finance=0.25, health=0.2, education=0.15)


@SOFTWARE.variable(decimals=0)
def employees(noise: Noise, industry: ndarray) -> ndarray:
    return _by(industry, retail=120, finance=260, health=400, education=80) * np.exp(noise.gaussian(0.5))


@SOFTWARE.variable(decimals=0)
def seats_bought(noise: Noise, employees: ndarray) -> ndarray:
    return 2 + employees * 0.5 * noise.beta(4, 4)


@SOFTWARE.variable(decimals=0)
def monthly_bill(noise: Noise, seats_bought: ndarray) -> ndarray:
    return 40 * seats_bought**0.85 + noise.exponential(150)


@SOFTWARE.variable(decimals=1)
def training_hours(noise: Noise) -> ndarray:
    return 20 * noise.beta(2, 3)


@SOFTWARE.variable(decimals=1)
def features_used_pct(noise: Noise, training_hours: ndarray) -> ndarray:
    return 25 + 45 * (1 - np.exp(-training_hours / 7)) + noise.gaussian(7)


@SOFTWARE.variable(decimals=0)
def outage_minutes(noise: Noise) -> ndarray:
    return noise.exponential(35)


@SOFTWARE.variable(decimals=0)
def support_tickets(noise: Noise, outage_minutes: ndarray, seats_bought: ndarray) -> ndarray:
    return noise.random.poisson(1 + 0.12 * outage_minutes + 0.05 * seats_bought)


@SOFTWARE.variable(decimals=1)
def satisfaction_score(noise: Noise, outage_minutes: ndarray, features_used_pct: ndarray) -> ndarray:
    return 50 - 0.25 * outage_minutes + 0.5 * features_used_pct + noise.gaussian(7)


@SOFTWARE.variable()
def cancelled(noise: Noise, satisfaction_score: ndarray) -> ndarray:
    return _yes(noise, (55 - satisfaction_score) / 8)


@LENDER.variable()
def occupation(noise: Noise) -> ndarray:
    return noise.category(manual=0.35, clerical=0.3, professional=0.25, executive=0.1)


@LENDER.variable(decimals=0)
def age(noise: Noise) -> ndarray:
    return 21 + 48 * noise.beta(2, 2.5)


@LENDER.variable(decimals=0)
def income(noise: Noise, occupation: ndarray, age: ndarray) -> ndarray:
    pay = _by(occupation, manual=31_000, clerical=37_000, professional=58_000, executive=85_000)
    return pay + 22_000 * np.tanh((age - 21) / 18) + noise.exponential(8000)


@LENDER.variable(decimals=0)
def savings(noise: Noise, income: ndarray) -> ndarray:
    return 0.25 * income * np.exp(noise.gaussian(0.45))


@LENDER.variable(decimals=0)
def past_missed_payments(noise: Noise) -> ndarray:
    return noise.random.negative_binomial(1, 0.35, noise.rows)


@LENDER.variable(decimals=0)
def credit_score(noise: Noise, past_missed_payments: ndarray) -> ndarray:
    return 760 - 24 * past_missed_payments + noise.gaussian(35)


@LENDER.variable(decimals=2)
def interest_rate(noise: Noise, credit_score: ndarray) -> ndarray:
    return 4 + 11 * expit((680 - credit_score) / 45) + noise.uniform(0, 2.5)


@LENDER.variable(decimals=0)
def loan_amount(noise: Noise, income: ndarray) -> ndarray:
    return 6000 + 0.15 * income + noise.uniform(-5000, 5000)


@LENDER.variable(decimals=0)
def monthly_payment(noise: Noise, loan_amount: ndarray, interest_rate: ndarray) -> ndarray:
    return loan_amount * (1 + interest_rate / 20) / 60 + noise.gaussian(20)


@LENDER.variable()
def defaulted(noise: Noise, monthly_payment: ndarray) -> ndarray:
    return _yes(noise, (monthly_payment - 600) / 110)


@HOTEL.variable()
def season(noise: Noise) -> ndarray:
    return noise.category(spring=0.25, summer=0.25, autumn=0.25, winter=0.25)


@HOTEL.variable()
def conference_in_town(noise: Noise) -> ndarray:
    return noise.category(yes=0.2, no=0.8)


@HOTEL.variable(decimals=1)
def outside_temperature(noise: Noise, season: ndarray) -> ndarray:
    return _by(season, spring=12, summer=24, autumn=13, winter=2) + noise.gaussian(4)


@HOTEL.variable(decimals=0)
def rooms_booked(noise: Noise, season: ndarray, conference_in_town: ndarray) -> ndarray:
    usual = _by(season, spring=130, summer=165, autumn=120, winter=95)
    return usual + _by(conference_in_town, yes=45, no=0) + noise.gaussian(20)


@HOTEL.variable(decimals=0)
def energy_use(noise: Noise, outside_temperature: ndarray, rooms_booked: ndarray) -> ndarray:
    return 900 + 3 * (outside_temperature - 16) ** 2 + 6 * rooms_booked + noise.gaussian(140)


@HOTEL.variable(decimals=0)
def breakfasts_served(noise: Noise, rooms_booked: ndarray) -> ndarray:
    return 1.6 * rooms_booked * noise.beta(12, 6)


@HOTEL.variable(decimals=1)
def food_waste_kg(noise: Noise, breakfasts_served: ndarray) -> ndarray:
    return 0.12 * breakfasts_served + noise.exponential(5)


@HOTEL.variable(decimals=1)
def check_in_wait(noise: Noise, rooms_booked: ndarray) -> ndarray:
    return 2 * np.exp(rooms_booked / 110) + noise.exponential(2)


@HOTEL.variable(decimals=2)
def guest_rating(noise: Noise, check_in_wait: ndarray) -> ndarray:
    return 9.2 - 0.12 * check_in_wait + noise.gaussian(0.35)
