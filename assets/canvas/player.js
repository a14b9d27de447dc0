// Plays Slides (components/present/slides.py). It is loaded after styles.js and delays.js. Users' text is only ever set as text.

const COLOURS = {
  ...Object.fromEntries(["primary", "red", "green", "orange"].map((name) => [name, `var(--st-${name}-color)`])),
  line: "#7a819b",
  faint: "#9aa0b5",
};
const CHANGE_MILLISECONDS = 1700;
const OPENING_MILLISECONDS = 3000;
const READING_MILLISECONDS = { least: 5000, perWord: 170, most: 20000 };
const MARGIN = 14, MOST_STRETCH = 1.9, LINE_HEIGHT = 18;
const players = new WeakMap();

function shape(tag, attributes = {}, ...children) {
  const made = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  made.append(...children);
  return made;
}

function set(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  return target;
}

const between = (a, b, share) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });
const isChange = (link) => link.style === "removed" || link.marks.some((mark) => mark === "new" || mark === "turned");
const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

// How far a part of the change has come, if it takes the time from `start` to `end` of the whole.
function phase(time, start, end) {
  const share = Math.max(0, Math.min(1, (time - start) / (end - start)));
  return share * share * (3 - 2 * share);
}

// Where a line from the centre of a box leaves it.
function rim({ at, size }, towards) {
  const reach = Math.max(Math.abs(towards.x - at.x) / (size[0] / 2 + 3), Math.abs(towards.y - at.y) / (size[1] / 2 + 3));
  return between(at, towards, 1 / Math.max(reach, 1));
}

function arrowhead(tip, behind, length) {
  const angle = Math.atan2(behind.y - tip.y, behind.x - tip.x);
  const corner = (turn) => `${tip.x + length * Math.cos(angle + turn)},${tip.y + length * Math.sin(angle + turn)}`;
  return `${tip.x},${tip.y} ${corner(0.42)} ${corner(-0.42)}`;
}

// The curve from one box to another: its start, its control point and its end.
function curveOf(a, b, bend, lane) {
  const middle = laneControl(a.at, b.at, lane), aside = { x: middle.x + bend * (b.at.y - a.at.y), y: middle.y - bend * (b.at.x - a.at.x) };
  const start = rim(a, aside), end = rim(b, aside);
  return [start, bend || lane ? aside : between(start, end, 0.5), end];
}

// A small loop on top of a box, at its right.
const loopOn = ({ at, size }) => [[-24, 0], [-16, -24], [-8, 0]].map(([dx, dy]) => ({ x: at.x + size[0] / 2 + dx, y: at.y - size[1] / 2 + dy }));

const along = ([start, control, end], share) => between(between(start, control, share), between(control, end, share), share);

// The graph. Its variables stay put, so that only changes move: old links fade, new ones grow, violations appear.
class Picture {
  constructor(svg, variables, sizes) {
    Object.assign(this, { svg, nodes: new Map(), links: new Map() });
    for (const part of ["links", "signs", "nodes"]) svg.querySelector(`.${part}`).replaceChildren();
    for (const { name, label, x, y } of variables) {
      const [width, height] = sizes.get(name), lines = label.split("\n");
      const rows = lines.map((line, row) => shape("text", { y: LINE_HEIGHT * (row - (lines.length - 1) / 2) }, line));
      const group = shape("g", {}, shape("rect", { x: -width / 2, y: -height / 2, width, height, rx: 9 }), ...rows);
      svg.querySelector(".nodes").append(group);
      this.nodes.set(name, { group, size: [width, height], place: [x, y] });
    }
    this.fit();
  }

  // Along an axis with room to spare, the variables move apart.
  fit() {
    const nodes = [...this.nodes.values()], pixels = [this.svg.clientWidth || 800, this.svg.clientHeight || 500];
    const axes = [0, 1].map((axis) => {
      const places = nodes.map(({ place }) => place[axis]), low = Math.min(...places), high = Math.max(...places);
      return { middle: (low + high) / 2, span: high - low || 1, box: 2 * MARGIN + Math.max(...nodes.map(({ size }) => size[axis])) };
    });
    const scale = Math.min(pixels[1] / 300, ...axes.map(({ span, box }, axis) => pixels[axis] / (span + box)));
    const [width, height] = (this.room = pixels.map((length) => length / scale));
    set(this.svg, { viewBox: `${-width / 2} ${-height / 2} ${width} ${height}` });
    for (const node of nodes) {
      const [x, y] = axes.map(({ middle, span, box }, axis) => (node.place[axis] - middle) * Math.min(MOST_STRETCH, (this.room[axis] - box) / span));
      node.at = { x, y };
      set(node.group, { transform: `translate(${x} ${y})` });
    }
    for (const drawn of this.links.values()) drawn.curve = this.route(drawn.link);
    this.placeSigns();
    if (!this.frame) this.draw(1);
  }

  // The least bent curve that stays in the picture and passes behind no other variable.
  route(link) {
    if (isLoop(link)) return loopOn(this.nodes.get(link.ends[0]));
    const ends = link.ends.map((name) => this.nodes.get(name)), others = [...this.nodes.values()].filter((node) => !ends.includes(node));
    const within = (point, at, [width, height], pad) => Math.abs(point.x - at.x) < width / 2 + pad && Math.abs(point.y - at.y) < height / 2 + pad;
    const hidden = (point) => !within(point, { x: 0, y: 0 }, this.room, -4) || others.some(({ at, size }) => within(point, at, size, 5));
    const bends = link.lane ? [0, 0.14, 0.28].map((bend) => bend * Math.sign(link.lane))
      : STYLES[link.style].bend ? [0.22, -0.22, 0.36, -0.36, 0.5, -0.5] : [0, 0.14, -0.14, 0.28, -0.28, 0.42, -0.42];
    let best, least = Infinity;
    for (const curve of bends.map((bend) => curveOf(...ends, bend, link.lane ?? 0))) {
      const cost = Array.from({ length: 30 }, (_, step) => along(curve, step / 29)).filter(hidden).length;
      if (cost < least) [best, least] = [curve, cost];
      if (!least) break;
    }
    return best;
  }

  show(scene) {
    cancelAnimationFrame(this.frame);
    const wanted = new Map(scene.links.map((link) => [linkId(link), link]));
    const changed = new Set(scene.links.filter(isChange).flatMap((link) => link.ends));
    for (const [name, { group }] of this.nodes) group.classList.toggle("changed", changed.has(name));
    for (const [id, drawn] of this.links) Object.assign(drawn, { leaving: !wanted.has(id), entering: false });
    for (const [id, link] of wanted) this.dress(this.links.get(id) ?? this.add(id), link);
    this.placeSigns();
    const started = performance.now();
    const step = () => {
      const time = calm() ? 1 : Math.min(1, (performance.now() - started) / CHANGE_MILLISECONDS);
      this.draw(time);
      this.frame = time < 1 && requestAnimationFrame(step);
    };
    step();
  }

  placeSigns() {
    const filled = [...this.nodes.values()].map(({ at, size: [width, height] }) => ({ ...at, width, height }));
    const staying = [...this.links.values()].filter(({ leaving }) => !leaving);
    for (const { curve, link } of staying.slice(0, MOST_LINES_AVOIDED)) filled.push(...dotsAlong((share) => along(curve, share), lineOf(link)));
    for (const drawn of staying) {
      const points = (drawn.link.label ? SIGN_SHARES : [0.42]).map((share) => along(drawn.curve, share));
      drawn.badge = signOf(drawn.link) ? placeSign(drawn.link, points, drawn.width, filled) : points[0];
    }
  }

  add(id) {
    const drawn = { line: shape("g", {}, shape("path"), shape("polygon"), shape("polygon")), sign: shape("g"), entering: true };
    this.svg.querySelector(".links").append(drawn.line);
    this.svg.querySelector(".signs").append(drawn.sign);
    this.links.set(id, drawn);
    return drawn;
  }

  dress(drawn, link) {
    const style = STYLES[link.style], marks = link.marks.map((name) => MARKS[name]);
    const sign = signOf(link), width = Math.max(18, 6 * sign.length + 12);
    Object.assign(drawn, { link, width, curve: drawn.link?.lane === link.lane ? drawn.curve : this.route(link) });
    drawn.line.style.color = drawn.sign.style.color = COLOURS[marks.find((mark) => mark.colour)?.colour ?? style.colour];
    set(drawn.line, { class: isChange(link) && link.style !== "removed" ? `${link.style} changed` : link.style });
    const thickness = (link.style === "violation" ? 2.6 : 1.5) + (isLoop(link) ? -0.3 : 1.6 * link.strength) + 0.8 * isChange(link);
    set(drawn.line.firstChild, { "stroke-width": thickness, "stroke-dasharray": style.dashes?.map((dash, gap) => dash + 2 * gap).join(" ") ?? "none" });
    drawn.sign.replaceChildren(...(sign ? [shape("rect", { x: -width / 2, y: -9, width, height: 18, rx: 9 }), shape("text", {}, sign)] : []));
  }

  draw(time) {
    for (const [id, drawn] of this.links) {
      const late = drawn.link.style === "violation" ? 0.35 : 0, grown = drawn.entering ? phase(time, 0.15 + late, 0.65 + late) : 1;
      const opacity = drawn.leaving ? 1 - phase(time, 0, 0.3) : Math.min(1, 5 * grown);
      this.trace(drawn, grown);
      drawn.line.style.opacity = opacity * opacityOf(drawn.link);
      drawn.sign.style.opacity = drawn.entering ? phase(time, 0.6, 0.8) : opacity;
      if (drawn.leaving && !opacity) { drawn.line.remove(); drawn.sign.remove(); this.links.delete(id); }
    }
  }

  // The first `grown` of a link's curve, with the arrowhead at its growing end.
  trace({ link, curve, line, sign, badge }, grown) {
    const [start, control] = curve, arrows = arrowsOf(link);
    const pull = between(start, control, grown), tip = along(curve, grown), length = Math.hypot(tip.x - pull.x, tip.y - pull.y) || 1;
    const stop = arrows ? between(tip, pull, Math.min(1, (isLoop(link) ? 4 : 8) / length)) : tip, [path, head, tail] = line.children;
    set(path, { d: `M${start.x} ${start.y}Q${pull.x} ${pull.y} ${stop.x} ${stop.y}` });
    set(head, { points: arrows ? arrowhead(tip, pull, isLoop(link) ? 7 : 12) : "" });
    set(tail, { points: arrows.includes("from") ? arrowhead(start, control, 12) : "" });
    set(sign, { transform: `translate(${badge.x} ${badge.y})` });
  }
}

class Player {
  constructor(root) {
    this.root = root;
    for (const part of ["graph", "label", "order", "legend", "account", "title", "sentence", "verdict", "figures", "quote", "speaker", "words", "tabs"]) {
      this[part] = root.querySelector(`.${part}`);
    }
    this.buttons = Object.fromEntries([...root.querySelectorAll("[data-do]")].map((button) => [button.dataset.do, button]));
    const { back, next, play, full } = this.buttons;
    back.onclick = () => this.go(this.index - 1);
    next.onclick = () => this.go(this.index + 1);
    play.onclick = () => (this.playing ? this.setPlaying(false) : this.go((this.index + 1) % this.slides.length, true));
    full.onclick = () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen());
    full.hidden = !document.fullscreenEnabled;
    root.onfullscreenchange = () => { full.textContent = document.fullscreenElement ? "Leave full screen" : "Full screen"; };
    // Page Up and Page Down are what a presenter's clicker sends.
    const keys = { ArrowLeft: back, PageUp: back, ArrowRight: next, PageDown: next, " ": play, f: full };
    root.onkeydown = (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key].click();
    };
    // The keys go on working when the button that was clicked becomes disabled.
    root.onclick = () => root.focus({ preventScroll: true });
    root.focus({ preventScroll: true });
    new ResizeObserver(() => { this.picture.fit(); this.fitWords(); }).observe(this.graph);
  }

  // An audience cannot scroll, so a long analysis is set smaller, down to a size that is still legible.
  fitWords() {
    for (const size of [1, 0.93, 0.86, 0.8, 0.74]) {
      this.quote.style.fontSize = `${size}em`;
      if (this.quote.scrollHeight <= this.quote.clientHeight + 1) break;
    }
  }

  load({ run, label, slides, sizes, play }) {
    const state = JSON.stringify([run, label, slides]), index = run === this.run ? this.index : 0;
    if (state === this.state) return;
    cancelAnimationFrame(this.picture?.frame);
    Object.assign(this, { state, run, slides, picture: new Picture(this.graph, slides[0].scene.nodes, new Map(sizes)) });
    this.label.textContent = label;
    this.order.hidden = !slides.some(({ order }) => order?.stages.length);
    this.tabs.replaceChildren(...slides.map(({ tab }, place) => element("button", { onclick: () => this.go(place) }, tab, element("i"))));
    this.go(index, play);
  }

  go(index, playing = false) {
    const slide = this.slides[index], last = index === this.slides.length - 1;
    this.index = index;
    for (const part of ["title", "sentence", "speaker", "words"]) this[part].textContent = slide[part];
    this.sentence.classList.toggle("long", slide.sentence.length > 120);
    Object.assign(this.verdict, { textContent: slide.verdict_title, hidden: !slide.verdict }).dataset.verdict = slide.verdict;
    this.quote.hidden = !slide.words;
    this.figures.replaceChildren(...slide.figures.map(([value, name]) => element("div", {}, element("b", {}, value), element("span", {}, name))));
    this.showOrder(slide.order);
    this.legend.replaceChildren(...legendOf(slide.scene, COLOURS), slide.scene.caption);
    [...this.tabs.children].forEach((tab, place) => set(tab, { "aria-current": place === index, class: place <= index ? "reached" : "" }));
    [this.buttons.back.disabled, this.buttons.next.disabled] = [!index, last];
    if (!calm()) this.account.animate({ opacity: [0, 1] }, 500);
    this.fitWords();
    this.picture.show(slide.scene);
    this.setPlaying(playing && !last);
  }

  showOrder(order) {
    const stages = (order?.stages ?? []).map((names) => element("li", {}, ...names.flatMap(([name, shift], place) => [place ? ", " : "", shift ? element("mark", {}, name) : name])));
    this.order.firstChild.replaceChildren(...stages);
    this.order.lastChild.textContent = stages.length || order?.moved ? order.moved || "What came first in this iteration" : "";
  }

  // The bar under the slide's tab is also the timer: it fills for as long as the words take to read.
  setPlaying(playing) {
    const { sentence, words } = this.slides[this.index], { least, perWord, most } = READING_MILLISECONDS;
    this.timer?.cancel();
    this.playing = playing;
    this.buttons.play.textContent = playing ? "Pause" : this.index === this.slides.length - 1 ? "Play again" : "Play";
    if (!playing) return;
    const duration = this.index ? Math.min(most, least + perWord * `${sentence} ${words}`.split(" ").length) : OPENING_MILLISECONDS;
    this.timer = this.tabs.children[this.index].lastChild.animate({ transform: ["scaleX(0)", "scaleX(1)"] }, duration);
    this.timer.onfinish = () => this.root.isConnected && this.go(this.index + 1, true);
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".player");
  if (!players.has(root)) players.set(root, new Player(root));
  players.get(root).load(data);
}
