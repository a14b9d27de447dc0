"""The systems that were written after the settings were fixed. docs/discovery.md names the one later change."""

import numpy as np
from scipy.special import expit

from .case import Case, by, level, spread, system, yes

_CLINIC = system(
    exercise_hours=lambda n: 5 + n.gaussian(1.4),
    calorie_intake=lambda n: 2300 + n.gaussian(300),
    body_weight=lambda n, exercise_hours, calorie_intake: (
        50 - 3 * exercise_hours + 0.018 * calorie_intake + n.gaussian(8)
    ),
    blood_pressure=lambda n, body_weight: 85 + 0.55 * body_weight + n.gaussian(9),
    stroke_risk=lambda n, blood_pressure: 0.15 * blood_pressure - 8 + n.gaussian(2),
)

_AIRLINE = system(
    wind_speed=lambda n: 30 + n.gaussian(8),
    passengers=lambda n: 150 + n.gaussian(22),
    boarding_minutes=lambda n, passengers: 6 + 0.14 * passengers + n.gaussian(4),
    departure_delay=lambda n, boarding_minutes, wind_speed: (
        0.9 * boarding_minutes + 0.4 * wind_speed - 15 + n.gaussian(6)
    ),
    arrival_delay=lambda n, departure_delay: 0.9 * departure_delay + n.gaussian(6),
    missed_connections=lambda n, arrival_delay, passengers: 0.3 * arrival_delay + 0.04 * passengers + n.gaussian(3),
    drinks_sold=lambda n, passengers: 0.35 * passengers + n.gaussian(10),
    compensation_paid=lambda n, missed_connections: 400 + 120 * missed_connections + n.gaussian(520),
)

_FARM = system(
    rainfall=lambda n: n.uniform(300, 1000),
    sunshine_hours=lambda n: 1600 + n.gaussian(180),
    fertiliser=lambda n: n.uniform(20, 240),
    soil_moisture=lambda n, rainfall, sunshine_hours: (
        45 * rainfall / (rainfall + 0.3 * sunshine_hours) + n.gaussian(2.5)
    ),
    fungal_disease=lambda n, soil_moisture: 8 + 25 * expit((soil_moisture - 27) / 2) + n.gaussian(4),
    crop_yield=lambda n, fertiliser, soil_moisture, fungal_disease: (
        9 * (1 - np.exp(-fertiliser / 70)) * np.exp(-(((soil_moisture - 28) / 14) ** 2))
        - 0.07 * fungal_disease
        + 3
        + n.gaussian(0.7)
    ),
    nitrate_runoff=lambda n, fertiliser, rainfall: 10 + fertiliser**1.5 * rainfall / 50_000 + n.gaussian(7),
    harvest_hours=lambda n, crop_yield: 10 + 9 * np.log1p(np.abs(crop_yield)) + n.gaussian(2.2),
)

_RENTALS = system(
    floor_area=(0, lambda n: 70 * spread(n, 0.4)),
    distance_to_centre=(1, lambda n: 0.3 + 5 * spread(n, 0.6)),
    building_age=(0, lambda n: 3 + 25 * spread(n, 0.6)),
    rent=(
        0,
        lambda n, floor_area, distance_to_centre: 45 * floor_area**0.85 * distance_to_centre**-0.3 * spread(n, 0.16),
    ),
    rent_per_square_metre=(1, lambda n, rent, floor_area: rent / floor_area),
    heating_cost=(0, lambda n, floor_area, building_age: 0.4 * floor_area * building_age**0.35 * spread(n, 0.25)),
    deposit=(0, lambda n, rent: 2.4 * rent * spread(n, 0.2)),
    repair_cost=(0, lambda n, building_age: 14 * building_age * spread(n, 0.55)),
)

_CLAIMS = system(
    annual_mileage=(0, lambda n: 3000 + n.random.gamma(2, 5000, n.rows)),
    engine_power=(0, lambda n: 55 + n.exponential(45)),
    speeding_fines=(
        0,
        lambda n, annual_mileage, engine_power: n.random.poisson(annual_mileage / 9000 + engine_power / 70),
    ),
    fuel_spend=(
        0,
        lambda n, annual_mileage, engine_power: 0.09 * annual_mileage + 4 * engine_power + n.exponential(300),
    ),
    premium=(
        0,
        lambda n, speeding_fines, engine_power: 250 + 45 * speeding_fines + 1.5 * engine_power + n.exponential(90),
    ),
    broker_commission=(0, lambda n, premium: 0.1 * premium + n.exponential(14)),
)

_TELECOM = system(
    region=lambda n: n.category(city=0.5, suburb=0.3, rural=0.2),
    customer_age=(0, lambda n: 18 + 60 * n.beta(2, 2.6)),
    household_income=(0, lambda n: 42_000 * spread(n, 0.45)),
    household_size=(0, lambda n: 1 + n.random.binomial(5, 0.3, n.rows)),
    distance_to_mast=(2, lambda n, region: by(region, city=0.6, suburb=1.3, rural=3) * spread(n, 0.5)),
    signal_strength=(1, lambda n, distance_to_mast: 70 - 13 * np.log(distance_to_mast) + n.gaussian(8)),
    dropped_calls=(0, lambda n, signal_strength: n.random.poisson(np.exp(3.6 - signal_strength / 28))),
    phone_price=(0, lambda n, household_income: 2.2 * household_income**0.5 * spread(n, 0.35)),
    phone_insured=lambda n, phone_price: yes(n, (phone_price - 560) / 150),
    download_speed=(1, lambda n, signal_strength: 15 + 130 * expit((signal_strength - 70) / 10) + n.gaussian(14)),
    streaming_hours=(1, lambda n, customer_age: 60 * np.exp(-customer_age / 35) * spread(n, 0.45)),
    data_used=(
        1,
        lambda n, streaming_hours, household_size: 0.8 * streaming_hours + 4 * household_size + n.exponential(6),
    ),
    overage_fee=(2, lambda n, data_used: np.maximum(0, 1.5 * (data_used - 32) + n.gaussian(9))),
    days_abroad=(
        0,
        lambda n, household_income: n.random.poisson(household_income / 9000 * n.random.gamma(3, 1 / 3, n.rows)),
    ),
    roaming_fee=(2, lambda n, days_abroad: 3 * days_abroad + n.exponential(5)),
    base_fee=(2, lambda n, household_size: 18 + 7 * household_size + n.uniform(0, 18)),
    total_bill=(2, lambda n, base_fee, overage_fee, roaming_fee: base_fee + overage_fee + roaming_fee),
    paid_late=lambda n, total_bill: yes(n, (total_bill - 105) / 22),
    reminders_sent=(0, lambda n, paid_late: n.random.poisson(by(paid_late, yes=2.5, no=0.3))),
    support_calls=(0, lambda n, dropped_calls: n.random.poisson(0.5 + 0.35 * dropped_calls)),
    minutes_on_hold=(1, lambda n, support_calls: 6 * support_calls * spread(n, 0.4) + n.exponential(2)),
    satisfaction=(
        1,
        lambda n, download_speed, minutes_on_hold: 50 + 0.2 * download_speed - 0.5 * minutes_on_hold + n.gaussian(9),
    ),
    review=lambda n, satisfaction: level(satisfaction + n.gaussian(10), [48, 68], "negative", "neutral", "positive"),
    rival_offer=lambda n: n.category(yes=0.3, no=0.7),
    cancelled=lambda n, satisfaction, rival_offer: yes(n, (45 - satisfaction) / 11 + by(rival_offer, yes=1.3)),
)

HELD_OUT = (
    Case("clinic", "linear Gaussian", 300, "Adult patients of a family doctor.", _CLINIC),
    Case("airline", "linear Gaussian", 2000, "Flights of a regional airline.", _AIRLINE),
    Case("farm", "nonlinear", 600, "Wheat fields over one growing season.", _FARM),
    Case("rentals", "multiplicative, a formula", 1200, "Flats for rent in one city.", _RENTALS),
    Case("claims", "skewed, missing cells", 400, "Customers of a motor insurer.", _CLAIMS, blank=0.03),
    Case("telecom", "mixed kinds", 3000, "Customers of a mobile phone network.", _TELECOM),
)
