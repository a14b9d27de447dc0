"""The systems on which settings were chosen."""

import numpy as np
from scipy.special import expit

from .case import Case, by, level, spread, system, yes

_SCHOOL = system(
    parental_income=lambda n: 60 + n.gaussian(14),
    tutoring_hours=lambda n, parental_income: 2 + 0.1 * parental_income + n.gaussian(1.8),
    commute_minutes=lambda n: 40 + n.gaussian(9),
    sleep_hours=lambda n, commute_minutes: 9.5 - 0.05 * commute_minutes + n.gaussian(0.7),
    attention_in_class=lambda n, sleep_hours: 10 + 7 * sleep_hours + n.gaussian(8),
    exam_score=lambda n, tutoring_hours, attention_in_class: (
        15 + 2 * tutoring_hours + 0.5 * attention_in_class + n.gaussian(6)
    ),
    scholarship_amount=lambda n, exam_score: 50 * exam_score + n.gaussian(450),
)

_FACTORY = system(
    ambient_temperature=lambda n: n.uniform(12, 34),
    machine_age=lambda n: n.uniform(0, 15),
    line_speed=lambda n: 100 + n.gaussian(14),
    coolant_flow=lambda n: 20 + n.gaussian(4),
    motor_temperature=lambda n, ambient_temperature, line_speed, coolant_flow: (
        30 + 0.6 * ambient_temperature + line_speed**2 / (14 * coolant_flow) + n.gaussian(5)
    ),
    vibration=lambda n, machine_age, line_speed: 1 + machine_age**2 / 90 + 0.04 * line_speed + n.gaussian(0.6),
    tool_wear=lambda n, vibration, motor_temperature: (
        40 * expit(vibration - 6) + 20 * np.tanh((motor_temperature - 80) / 20) + 25 + n.gaussian(6)
    ),
    defect_rate=lambda n, tool_wear: 2 + (tool_wear / 30) ** 2 + n.gaussian(0.9),
    power_draw=lambda n, line_speed: 30 + (line_speed / 28) ** 3 + n.gaussian(10),
    good_units=lambda n, line_speed, defect_rate: 8 * line_speed * (1 - defect_rate / 40) + n.gaussian(45),
    rework_hours=lambda n, defect_rate: 6 * np.sqrt(np.abs(defect_rate)) + n.gaussian(1.8),
    customer_complaints=lambda n, defect_rate: 9 + 6 * np.tanh((defect_rate - 4) / 2) + n.gaussian(2),
)

_CAMPAIGN = system(
    budget=(2, lambda n: 900 * spread(n, 0.5)),
    ad_quality=(2, lambda n: 5 * spread(n, 0.25)),
    impressions=(0, lambda n, budget: 110 * budget**0.9 * spread(n, 0.25)),
    clicks=(0, lambda n, impressions, ad_quality: 0.004 * impressions * ad_quality * spread(n, 0.2)),
    click_through_rate=(4, lambda n, clicks, impressions: clicks / impressions),
    cost_per_click=(2, lambda n, budget, clicks: budget / clicks),
    page_load_seconds=(2, lambda n: 2.2 * spread(n, 0.35)),
    orders=(0, lambda n, clicks, page_load_seconds: 0.2 * clicks * page_load_seconds**-0.6 * spread(n, 0.2)),
    basket_value=(2, lambda n: 48 * spread(n, 0.2)),
    revenue=(2, lambda n, orders, basket_value: orders * basket_value),
    refunds=(2, lambda n, revenue: 0.06 * revenue * spread(n, 0.4)),
)

_CALL_CENTRE = system(
    outage_minutes=(1, lambda n: n.exponential(25)),
    incoming_calls=(0, lambda n, outage_minutes: 300 + 3 * outage_minutes + n.exponential(70)),
    agents_off_sick=(0, lambda n: n.exponential(4)),
    wait_seconds=(
        1,
        lambda n, incoming_calls, agents_off_sick: 0.3 * incoming_calls + 7 * agents_off_sick + n.exponential(30),
    ),
    abandoned_calls=(0, lambda n, wait_seconds: 0.2 * wait_seconds + n.exponential(9)),
    overtime_hours=(
        1,
        lambda n, incoming_calls, agents_off_sick: 0.04 * incoming_calls + 1.2 * agents_off_sick + n.exponential(6),
    ),
    satisfaction=(
        1,
        lambda n, wait_seconds, outage_minutes: 99 - 0.08 * wait_seconds - 0.1 * outage_minutes - n.exponential(4),
    ),
    goodwill_credits=(0, lambda n, satisfaction: 2000 - 18 * satisfaction + n.exponential(140)),
)

_WORKFORCE = system(
    department=lambda n: n.category(sales=0.3, engineering=0.3, support=0.25, finance=0.15),
    age=(0, lambda n: 22 + 42 * n.beta(2, 3)),
    degree=lambda n: n.category(none=0.3, bachelor=0.45, master=0.25),
    years_of_experience=(1, lambda n, age: (age - 21) * n.beta(6, 2)),
    job_grade=(
        0,
        lambda n, years_of_experience, degree: np.clip(
            1 + years_of_experience / 8 + by(degree, bachelor=0.5, master=1) + n.gaussian(0.7), 1, 6
        ),
    ),
    salary=(
        0,
        lambda n, job_grade, department: (
            34_000
            * 1.17**job_grade
            * (1 + by(department, engineering=0.25, finance=0.15, sales=0.05))
            * spread(n, 0.12)
        ),
    ),
    commute_km=(1, lambda n: 9 * spread(n, 0.7)),
    works_remotely=lambda n, commute_km, department: yes(
        n, 0.09 * commute_km - 2 + by(department, engineering=1.4, support=-0.8)
    ),
    projects_assigned=(0, lambda n, job_grade: n.random.poisson(1 + 0.8 * job_grade)),
    overtime_hours=(
        1,
        lambda n, projects_assigned: (n.uniform(0, 1) < 0.7) * (1.6 * projects_assigned + n.exponential(3)),
    ),
    manager_quality=(1, lambda n: 10 * n.beta(4, 2.5)),
    stress=(
        1,
        lambda n, overtime_hours, manager_quality: 55 + 1.3 * overtime_hours - 2.5 * manager_quality + n.gaussian(9),
    ),
    sick_days=(0, lambda n, stress: n.random.poisson(np.exp(stress / 35))),
    training_hours=(0, lambda n: n.exponential(18)),
    skill_score=(
        1,
        lambda n, training_hours, years_of_experience: (
            35 + 6 * np.log1p(training_hours) + 5 * np.sqrt(years_of_experience) + n.gaussian(7)
        ),
    ),
    performance_rating=lambda n, skill_score, stress: level(
        skill_score - 0.35 * stress + n.gaussian(8), [42, 60], "below", "meets", "exceeds"
    ),
    bonus=(
        0,
        lambda n, salary, performance_rating: (
            salary * by(performance_rating, below=0.02, meets=0.06, exceeds=0.12) * spread(n, 0.25)
        ),
    ),
    job_satisfaction=(
        1,
        lambda n, stress, manager_quality, works_remotely: (
            70 - 0.5 * stress + 2 * manager_quality + by(works_remotely, yes=6) + n.gaussian(8)
        ),
    ),
    applications_sent_elsewhere=(0, lambda n, job_satisfaction: n.random.poisson(np.exp(2.6 - job_satisfaction / 25))),
    resigned=lambda n, applications_sent_elsewhere: yes(n, 0.7 * applications_sent_elsewhere - 2.6),
)

_BAKERY = system(
    holiday=lambda n: n.category(yes=0.12, no=0.88),
    rainfall=(1, lambda n: (n.uniform(0, 1) < 0.5) * n.exponential(7)),
    footfall=(0, lambda n, holiday, rainfall: 900 + by(holiday, yes=260) - 14 * rainfall + n.gaussian(110)),
    price=(2, lambda n: n.uniform(2.6, 3.8)),
    loaves_sold=(0, lambda n, footfall, price: footfall * (0.75 - 0.13 * price) + n.gaussian(28)),
    revenue=(2, lambda n, loaves_sold, price: loaves_sold * price),
    flour_price=(2, lambda n: 0.8 + n.gaussian(0.1)),
    ingredient_cost=(2, lambda n, loaves_sold, flour_price: 40 + loaves_sold * flour_price + n.gaussian(16)),
    wages=(2, lambda n, holiday: 300 + by(holiday, yes=110) + n.gaussian(35)),
    profit=(2, lambda n, revenue, ingredient_cost, wages: revenue - ingredient_cost - wages),
    margin_pct=(1, lambda n, profit, revenue: 100 * profit / revenue),
)

DEVELOPMENT = (
    Case("school", "linear Gaussian", 500, "Pupils of a secondary school.", _SCHOOL),
    Case("factory", "nonlinear", 1500, "Shifts on a factory's milling line.", _FACTORY),
    Case("campaign", "multiplicative, formulas", 700, "Online advertising campaigns of a shop.", _CAMPAIGN),
    Case("call centre", "skewed", 300, "Daily records of an internet provider's call centre.", _CALL_CENTRE),
    Case("workforce", "mixed kinds", 5000, "Employees of a large company.", _WORKFORCE),
    Case("bakery", "formulas, missing cells", 1000, "Daily records of a bakery.", _BAKERY, blank=0.02),
)
