"""A layered layout for straight edges.

Causes come in earlier layers than their effects. Sugiyama's method bends a long edge round the boxes in its way; ours
are straight, so after the usual two steps (choose layers, order each by its neighbours) every node in turn moves to
the free place where the real drawing is cleanest. The work is counted, never timed, so the result is deterministic.
"""

from .layered import layered_layout
from .layers import CANVAS, joined
