"""The routes to an effect when time matters, read from the graph with time unfolded."""

import itertools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

import networkx as nx

from ...graph import Graph, estimands, lag_name, leads, unrolled
from .paths import Node, folded, parents_of


@dataclass(frozen=True)
class Route:
    nodes: tuple[Node, ...]
    """What the graph asks to hold fixed. The recent past of the cause and the outcome is held fixed besides."""
    later: bool = True
    """Whether the effect in later periods is identified too."""
    instrument: Node | None = None
    mediators: tuple[tuple[str, "Route", "Route"], ...] = ()
    """Of the front door: each with the route from the cause to it, and that from it to the outcome."""

    @property
    def method(self) -> str:
        return "instrument" if self.instrument else "frontdoor" if self.mediators else "backdoor"

    @property
    def through(self) -> tuple[str, ...]:
        return self.instrument[:1] if self.instrument else tuple(name for name, *_ in self.mediators)


def routes_for(graph: Graph, cause: str, outcome: str, chosen: Collection[str] | None = None) -> tuple[Route, ...]:
    """Best first; none if a hidden cause gets past them all. ``chosen`` is what to hold fixed in the same period."""
    direct = _back_door(graph, cause, outcome, chosen)
    routes = [direct] if direct else []
    if chosen is None and not (direct and direct.later):
        routes += [*_front_door(graph, cause, outcome), *_instruments(graph, cause, outcome)]
    useful = (route for route in routes if route.later or outcome in graph.descendants(cause))
    return tuple(sorted(useful, key=lambda route: not route.later))


def _surroundings(graph: Graph, cause: str, outcome: str) -> set[Node]:
    """The causes of the cause, of the outcome and of what lies between, but for the present of what the cause moves."""
    digraph = folded(graph)
    between = nx.descendants(digraph, cause) & nx.ancestors(digraph, outcome)
    barred = {cause, *graph.descendants(cause), *between.difference(graph.parents(cause))}
    if cause not in graph.descendants(outcome):  # or else the outcome comes first, and cannot move until later
        barred.add(outcome)
    parents = {node for name in (cause, outcome, *between) for node in parents_of(graph, name)}
    return parents - {(name, 0) for name in barred}


def _back_door(graph: Graph, cause: str, outcome: str, chosen: Collection[str] | None = None) -> Route | None:
    around = _surroundings(graph, cause, outcome)
    past, now = {node for node in around if node[1]}, {name for name, lag in around if not lag}
    fewer = [route.adjusted_for for route in estimands(graph, cause, outcome) if route.method == "backdoor"]
    earlier = set(graph.nodes) - {cause, outcome, *graph.latent, *graph.descendants(cause)}
    sets = [now, *fewer, (), now | earlier] if chosen is None else [chosen]
    return _best(_valid(graph, cause, outcome, {*((name, 0) for name in same), *past}) for same in sets)


def _best(routes: Iterable[Route | None]) -> Route | None:
    """The first that holds in later periods too; or else the first."""
    first = None
    for route in filter(None, routes):
        if route.later:
            return route
        first = first or route
    return first


def _instruments(graph: Graph, cause: str, outcome: str) -> Iterator[Route]:
    """Each at the shortest delay with which it acts on the cause."""
    offered = [route for route in estimands(graph, cause, outcome) if route.method == "instrument"]
    levers = sorted({*parents_of(graph, cause), *((route.through[0], 0) for route in offered)})
    for name, delays in itertools.groupby(levers, key=lambda node: node[0]):
        if name in (cause, outcome):
            continue
        lag = next(delays)[1]
        own = {(parent, lag + back) for parent, back in {*parents_of(graph, name), (name, 1)}}
        moved = {(other, back) for other in (name, *graph.descendants(name)) for back in range(lag + 1)}
        needed = [{(other, 0) for other in route.adjusted_for} for route in offered if route.through[0] == name]
        sets = (_surroundings(graph, cause, outcome) - moved, *needed, set[Node]())
        if best := _best(_valid(graph, cause, outcome, nodes | own, (name, lag)) for nodes in sets):
            yield best


def _front_door(graph: Graph, cause: str, outcome: str) -> Iterator[Route]:
    """Through all that the cause moves directly, if none of those moves another."""
    digraph = folded(graph)
    names = sorted(set(digraph.successors(cause)) & {outcome, *nx.ancestors(digraph, outcome)})
    if not names or {outcome, *graph.latent} & set(names):
        return
    if any(leads(graph, *pair) for pair in itertools.permutations(names, 2)):
        return
    mediators = []
    for name in names:
        first, second = _back_door(graph, cause, name), _back_door(graph, name, outcome)
        if not first or not second:
            return
        mediators.append((name, first, second))
    legs = [leg for _, *both in mediators for leg in both]
    nodes = {node for leg in legs for node in leg.nodes if node[0] not in (cause, *names)}
    yield Route(tuple(sorted(nodes)), all(leg.later for leg in legs), mediators=tuple(mediators))


def _valid(graph: Graph, cause: str, outcome: str, nodes: set[Node], instrument: Node | None = None) -> Route | None:
    route = Route(tuple(sorted(nodes)), instrument=instrument)
    if not _closes_back_doors(graph, cause, outcome, route, 0):
        return None
    return replace(route, later=_closes_back_doors(graph, cause, outcome, route, graph.max_lag + 1))


def _closes_back_doors(graph: Graph, cause: str, outcome: str, route: Route, ahead: int) -> bool:
    """Whether the cause, or its instrument, meets the outcome up to ``ahead`` periods on only through the cause.

    Every variable, a hidden one too, is taken to depend on its own past.
    """
    if not graph.latent and not graph.bidirected and parents_of(graph, cause) <= set(route.nodes):
        return True
    hidden = {f" {place}": pair for place, pair in enumerate(graph.bidirected)}  # no name begins with a space
    edges = (*graph.edges, *((source, name) for source, pair in hidden.items() for name in pair))
    own = tuple((name, name, 1) for name in (*graph.nodes, *hidden))
    depth = ahead + max([graph.max_lag, *(lag for _, lag in route.nodes)]) + 2
    digraph = unrolled(Graph(graph.nodes, edges, lagged=(*graph.lagged, *own)), depth).to_networkx()
    digraph.remove_edges_from(list(digraph.out_edges(lag_name(cause, back) for back in range(ahead + 1))))
    source, delay = route.instrument or (cause, 0)
    recent = {*route.nodes, *((name, lag + 1) for name, lag in (*route.nodes, (cause, 0), (outcome, 0)))}
    held = {lag_name(name, ahead + lag) for name, lag in recent - {(source, delay)} if name in graph.nodes}
    outcomes = {lag_name(outcome, back) for back in range(ahead + 1)} - held
    return not outcomes or nx.is_d_separator(digraph, {lag_name(source, ahead + delay)}, outcomes, held)
