"""The RAND Health Insurance Experiment, from the public-domain extract that statsmodels ships."""

import numpy as np
import pandas as pd

_ROWS = 3000


def health_insurance(seed: int) -> pd.DataFrame:
    """A random sample of the person-years, with logarithms undone and indicator columns joined."""
    from statsmodels.datasets import randhie

    rows = randhie.load_pandas().data
    rows = rows[rows.physlm.isin([0, 1])].sample(_ROWS, random_state=seed)  # other values were imputed
    health = np.select([rows.hlthp == 1, rows.hlthf == 1, rows.hlthg == 1], ["poor", "fair", "good"], "excellent")
    return pd.DataFrame(
        {
            "chronic_disease_score": rows.disea.round(1),
            "coinsurance_pct": np.expm1(rows.lncoins).round().astype(int),
            "deductible_plan": np.where(rows.idp == 1, "yes", "no"),
            "doctor_visits": rows.mdvis.astype(int),
            "participation_payment": np.where(rows.lpi > 0, np.exp(rows.lpi), 0).round().astype(int),
            "physical_limitation": np.where(rows.physlm == 1, "yes", "no"),
            "self_rated_health": health,
        }
    ).reset_index(drop=True)
