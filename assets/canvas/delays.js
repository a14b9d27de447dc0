// The lines and labels of edges with a delay, for the canvas and the player alike. core/graph/curves.py has the same measures.

const SIGN_SHARES = [0.47, 0.38, 0.58, 0.3, 0.68, 0.22, 0.76];
const MOST_LINES_AVOIDED = 80; // beyond this, a label would cover a line anywhere

const isLoop = (link) => link.ends[0] === link.ends[1];

// The control point of a line in a lane. Upright lines keep further apart, since labels are wide.
function laneControl(a, b, lane) {
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1, [dx, dy] = [(b.x - a.x) / length, (b.y - a.y) / length];
  const aside = lane * (56 + 56 * Math.abs(dy));
  return { x: (a.x + b.x) / 2 + aside * dy, y: (a.y + b.y) / 2 - aside * dx };
}

// What is written on a link. One that shares its line with a shorter delay leaves that to the other.
function signOf(link) {
  if (isLoop(link) || link.shared) return "";
  const sign = [STYLES[link.style].sign, ...link.marks.map((name) => MARKS[name].sign)].filter(Boolean).join(" ");
  return [sign, link.label].filter(Boolean).join(sign.length > 1 ? ": " : " ");
}

// Points along a link, as small boxes that other links' signs keep off.
const dotsAlong = (pointAt, owner) => Array.from({ length: 29 }, (_, step) => ({ ...pointAt((step + 1) / 30), width: 4, height: 2, owner }));

// The links that are drawn on one line have the same.
const lineOf = (link) => JSON.stringify([link.ends, link.lane, link.lag ? "" : link.style]);

// Of some points, the first where a link's sign covers least of what is `filled`. The sign then fills it too.
function placeSign(link, points, width, filled) {
  const own = lineOf(link), covered = ({ x, y }) => filled.reduce((sum, box) => (box.owner === own ? sum
    : sum + Math.max(0, (width + box.width) / 2 + 2 - Math.abs(x - box.x)) * Math.max(0, (20 + box.height) / 2 - Math.abs(y - box.y)) * (box.owner ? 1 : 4)
  ), 0);
  const costs = points.length > 1 ? points.map(covered) : [0], { x, y } = points[costs.indexOf(Math.min(...costs))];
  filled.push({ x, y, width, height: 18 });
  return filled.at(-1);
}
