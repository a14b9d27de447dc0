"""The statistics that every analysis shares. It works on arrays, and knows nothing of tables or graphs."""

from .background import Background
from .basis import Basis, kernel_features, natural_spline, squash, waves
from .blanks import predictors_of
from .copies import original_rows
from .formulas import Formula, determines, find_formulas
from .history import History, constant_within, drawn_rows
from .imputation import imputed
from .oddities import acts_as_code, wild_rows
from .patterns import Pattern, hidden_cycles, pattern_of
from .sampler import Gaps, Sampler, block_halves, complete_rows, halves, thinned
from .serial import serial_correlation
from .threads import one_blas_thread, one_tree_thread
from .timeline import Timeline
from .variable import FEW_LEVELS, Variable, cells, rank_scores, ranks, standardised
