// The board "What comes first?" (components/discover/order_board.py). It is loaded after styles.js and outbox.js.
// Users' text is only ever set as text. A change shows at once, and the page's answer then confirms or undoes it.

const FLAGS = {
  randomised: { badge: "no causes", title: "Randomised", about: "A rule: nothing in the table causes it" },
  computed: { badge: "computed", title: "Computed from others", about: "A total, a ratio or a score" },
  outcome: { badge: "★ outcome", title: "The outcome I care about", about: "Answers starts from it" },
};
const DRAG_PIXELS = 5;
const TRAY = null;
const boards = new WeakMap();

function described(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  return target;
}

// `id` lets the focus return to the same control after the board is drawn again.
const control = (id, properties, ...children) => Object.assign(element("button", properties, ...children), { controlId: id });
const emptyStage = () => ({ variables: [], reason: "", quote: "", confirmed: false });

class Board {
  constructor(root) {
    for (const part of ["stages", "tray", "menu", "said"]) this[part] = root.querySelector(`.${part}`);
    Object.assign(this, { root, outbox: new Outbox(root) });
    this.tray.target = { place: TRAY };
    root.board = this; // lets a browser test see whether every change has been saved
    this.menu.onkeydown = (event) => this.pressedInMenu(event);
    this.menu.onpointerdown = (event) => event.preventDefault(); // Safari would take the focus away, which closes it
    this.menu.addEventListener("focusout", (event) => this.menu.contains(event.relatedTarget) || this.closeMenu());
  }

  update(state, refusal) {
    this.root.inert = state.busy;
    if (this.outbox.events.length) return;
    if (refusal && this.refusalSaid !== this.outbox.count) [this.said.textContent, this.refusalSaid] = [`That was not done. ${refusal}`, this.outbox.count];
    const seen = JSON.stringify([state, this.outbox.count]);
    if (seen === this.seen) return;
    [this.seen, this.state] = [seen, structuredClone(state)];
    this.draw();
  }

  placeOf(name) {
    const place = this.state.stages.findIndex((stage) => stage.variables.includes(name));
    return place < 0 ? TRAY : place;
  }

  get unplaced() {
    return this.state.variables.filter((name) => this.placeOf(name) === TRAY);
  }

  get focused() {
    return this.root.getRootNode().activeElement;
  }

  find(id) {
    return [...this.root.querySelectorAll("button:not(.ghost)")].find((button) => button.controlId === id);
  }

  draw(focus = this.focused?.controlId) {
    // Drawing under the pointer or an open menu would swallow the click or the drag.
    if ((this.stale = Boolean(this.press || this.menuFor !== undefined))) return;
    const { stages, variables } = this.state, { unplaced } = this, before = this.chipBoxes();
    this.root.classList.toggle("few", variables.length <= 12 && stages.length <= 5);
    this.root.classList.toggle("many", variables.length > 24);
    this.stages.replaceChildren(...stages.flatMap((stage, place) => [this.gap(place), this.stage(stage, place, unplaced)]), this.gap(stages.length));
    this.tray.querySelector("span").textContent = unplaced.length ? "Left to the run" : "";
    const hint = element("span", { className: "prompt" }, "Drop a variable here if you cannot say when it is settled.");
    this.tray.querySelector(".chips").replaceChildren(...(unplaced.length ? unplaced.map((name) => this.chip(name)) : [hint]));
    if (focus) this.find(focus)?.focus();
    this.glide(before);
  }

  chipBoxes() {
    return new Map([...this.root.querySelectorAll(".chip:not(.ghost)")].map((chip) => [chip.controlId, [chip, chip.getBoundingClientRect()]]));
  }

  glide(before) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const [id, [chip, box]] of this.chipBoxes()) {
      const from = id === this.dropped?.id ? this.dropped.box : before.get(id)?.[1];
      if (from && (from.x !== box.x || from.y !== box.y)) chip.animate({ translate: [`${from.x - box.x}px ${from.y - box.y}px`, "0 0"] }, { duration: 200, easing: "ease-out" });
    }
    this.dropped = undefined;
  }

  gap(place) {
    const last = place === this.state.stages.length, title = last ? "Add a stage at the end" : `Add a stage before stage ${place + 1}`;
    const add = control(`add ${place}`, { title, ariaLabel: title, onclick: () => this.addStage(place) }, "+");
    return element("div", { className: "gap", target: { place, fresh: true } }, add, element("span", {}, !place ? "Earliest" : last ? "Latest" : ""));
  }

  stage({ variables, reason, quote, confirmed }, place, unplaced) {
    const name = `Stage ${place + 1}`, chips = element("div", { className: "chips" }, ...variables.map((each) => this.chip(each)));
    const card = element("div", { className: "card" }, chips);
    if (reason || quote) card.append(element("p", { className: "why" }, reason, quote ? element("q", { title: "From your knowledge" }, quote) : ""));
    if (variables.length) {
      const title = confirmed ? "Withdraw the rule" : "Make it a rule: nothing in a later stage causes these, and they cause nothing in an earlier one";
      const properties = { className: "confirm", title, ariaLabel: `Confirm stage ${place + 1}`, onclick: () => this.confirm(place, !confirmed) };
      card.append(described(control(`confirm ${place}`, properties, confirmed ? "✓ Rule" : "Confirm"), { "aria-pressed": confirmed }));
    } else {
      const last = place === this.state.stages.length - 1;
      const what = !place ? "what is settled first, such as age or the season" : last ? "the final outcomes" : "what comes in between";
      chips.append(element("span", { className: "prompt" }, `Drop here ${what}.`));
      if (unplaced.length > 1 && unplaced.length < this.state.variables.length) {
        chips.append(control(`rest ${place}`, { className: "link", onclick: () => this.move(unplaced, { place }, `confirm ${place}`) }, `Put the other ${unplaced.length} here`));
      }
      if (this.state.stages.length > 1) card.append(control(`remove ${place}`, { className: "remove", ariaLabel: `Remove stage ${place + 1}`, onclick: () => this.removeStage(place) }, "Remove"));
    }
    const className = `stage${confirmed ? " confirmed" : ""}${variables.length ? "" : " empty"}`;
    const number = described(element("span", { className: "number" }, place + 1), { "aria-hidden": true });
    return described(element("div", { className, target: { place } }, number, card), { role: "group", "aria-label": name });
  }

  chip(name) {
    const badges = Object.keys(FLAGS).filter((flag) => this.state[flag].includes(name)).map((flag) => element("i", { className: flag }, FLAGS[flag].badge));
    if (this.state.tiered.includes(name)) badges.push(element("i", { title: "A tier on the Review page limits where it can go" }, "tier"));
    const chip = control(`chip ${name}`, { className: "chip", title: name }, element("span", {}, name), ...badges);
    chip.onpointerdown = (event) => this.pressed(event, chip, name);
    chip.onkeydown = (event) => this.typed(event, chip, name);
    chip.onclick = (event) => event.detail || this.openMenu(chip, name); // from a key or a screen reader; a pointer's click ends in `released`
    return described(chip, { "aria-haspopup": "menu", "aria-expanded": false, "aria-describedby": "help" });
  }

  change(event, words, focus) {
    this.outbox.send(event);
    this.said.textContent = words;
    this.draw(focus);
  }

  move(names, { place, fresh = false }, focus = `chip ${names[0]}`) {
    if (!fresh && names.every((name) => this.placeOf(name) === place)) return this.draw(focus);
    const { stages } = this.state;
    if (fresh) stages.splice(place, 0, emptyStage());
    stages.forEach((stage, index) => {
      const variables = [...stage.variables.filter((name) => !names.includes(name)), ...(index === place ? names : [])];
      if (variables.length !== stage.variables.length) stages[index] = { ...emptyStage(), variables, confirmed: stage.confirmed && variables.length > 0 };
    });
    const where = place === TRAY ? "Not placed" : `${fresh ? "a new " : ""}stage ${place + 1} of ${stages.length}`;
    this.change({ action: "move", names, place, fresh }, `${names.length > 1 ? `${names.length} variables` : names[0]} moved to ${where}.`, focus);
  }

  addStage(place) {
    this.state.stages.splice(place, 0, emptyStage());
    this.change({ action: "add", place }, `Added an empty stage ${place + 1}.`, `add ${place}`);
  }

  removeStage(place) {
    this.state.stages.splice(place, 1);
    this.change({ action: "remove", place }, `Removed stage ${place + 1}.`, `add ${place}`);
  }

  confirm(place, on) {
    this.state.stages[place].confirmed = on;
    this.change({ action: "confirm", place, on }, `Stage ${place + 1} is ${on ? "now" : "no longer"} a rule.`);
  }

  flag(name, flag, on) {
    this.state[flag] = [...(flag === "outcome" ? [] : this.state[flag].filter((other) => other !== name)), ...(on ? [name] : [])];
    this.change({ action: flag, names: [name], on }, `${name}: ${FLAGS[flag].title}, ${on ? "on" : "off"}.`, `chip ${name}`);
  }

  typed(event, chip, name) {
    if (event.ctrlKey || event.metaKey || event.altKey || this.press) return;
    const place = this.placeOf(name), { stages } = this.state, step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const chips = [...this.root.querySelectorAll(".chip")], sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (sideways) chips.at((chips.indexOf(chip) + sideways) % chips.length).focus();
    else if (step && place === TRAY) this.move([name], { place: step < 0 ? stages.length - 1 : 0 });
    else if (step && stages[place + step] && !event.shiftKey) this.move([name], { place: place + step });
    else if (step && stages[place].variables.length > 1) this.move([name], { place: place + (step > 0), fresh: true });
    else if (step) this.said.textContent = `${name} is alone in stage ${place + 1} of ${stages.length} already.`;
    else if (["0", "Delete", "Backspace"].includes(event.key)) this.move([name], { place: TRAY });
    else if (/^[1-9]$/.test(event.key) && stages[event.key - 1]) {
      // The focus stays in the tray, so that one key a variable sorts all of it.
      const next = place === TRAY ? (chip.nextSibling ?? chip.previousSibling)?.controlId : undefined;
      this.move([name], { place: event.key - 1 }, next);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  pressed(event, chip, name) {
    if (event.button || this.press) return;
    const box = chip.getBoundingClientRect(), listening = new AbortController(), options = { signal: listening.signal, capture: true };
    this.press = { chip, name, listening, x: event.clientX, y: event.clientY, box, wasOpen: this.menuFor === name };
    addEventListener("pointermove", (moved) => this.dragged(moved), options);
    addEventListener("pointerup", () => this.released(true), options);
    addEventListener("pointercancel", () => this.released(false), options);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.released(false), options);
  }

  dragged({ clientX: x, clientY: y }) {
    const { press, root } = this;
    if (!press.ghost) {
      if (Math.hypot(x - press.x, y - press.y) < DRAG_PIXELS) return;
      this.closeMenu();
      press.ghost = described(root.appendChild(press.chip.cloneNode(true)), { class: "chip ghost", "aria-hidden": true });
      press.chip.classList.add("lifted");
      root.classList.add("dragging");
    }
    const origin = root.getBoundingClientRect();
    Object.assign(press.ghost.style, { left: `${press.box.x + x - press.x - origin.x}px`, top: `${press.box.y + y - press.y - origin.y}px` });
    press.ghost.scrollIntoView({ block: "nearest" });
    press.over?.classList.remove("over");
    press.over = root.getRootNode().elementFromPoint(x, y)?.closest(".stage, .gap, .tray");
    press.over?.classList.add("over");
  }

  released(completed) {
    const { chip, name, ghost, over, listening, wasOpen } = this.press;
    this.press = undefined;
    listening.abort();
    if (ghost) this.dropped = { id: chip.controlId, box: ghost.getBoundingClientRect() };
    ghost?.remove();
    over?.classList.remove("over");
    this.root.classList.remove("dragging");
    if (completed && over) this.move([name], over.target);
    else if (completed && !ghost && !wasOpen) this.openMenu(chip, name);
    else this.draw();
  }

  openMenu(chip, name) {
    const item = (role, checked, act, ...children) => {
      const onclick = () => { this.closeMenu(); act(); };
      return described(element("button", { onclick, tabIndex: -1 }, ...children), { role, "aria-checked": checked });
    };
    const flags = Object.entries(FLAGS).map(([flag, { title, about }]) => {
      const on = this.state[flag].includes(name);
      return item("menuitemcheckbox", on, () => this.flag(name, flag, !on), element("b", {}, title), element("small", {}, about));
    });
    const places = [...this.state.stages.keys(), TRAY].map((place) => {
      const button = item("menuitemradio", place === this.placeOf(name), () => this.move([name], { place }), place === TRAY ? "None" : place + 1);
      return described(button, { "aria-label": place === TRAY ? "Not placed" : `Stage ${place + 1}` });
    });
    this.menu.replaceChildren(...flags, described(element("div", {}, element("small", {}, "Stage"), ...places), { role: "group" }));
    [this.menuFor, this.menu.hidden, this.menu.ariaLabel, chip.ariaExpanded] = [name, false, name, true];
    const origin = this.root.getBoundingClientRect(), box = chip.getBoundingClientRect(), { offsetWidth: width, offsetHeight: height } = this.menu;
    const top = box.bottom + height + 10 > innerHeight ? box.top - height - 5 : box.bottom + 5;
    Object.assign(this.menu.style, { left: `${Math.max(0, Math.min(box.x - origin.x, origin.width - width))}px`, top: `${top - origin.y}px` });
    flags[0].focus({ preventScroll: true });
  }

  closeMenu(refocus = false) {
    if (this.menuFor === undefined) return;
    const chip = this.find(`chip ${this.menuFor}`);
    this.menuFor = undefined;
    [this.menu.hidden, chip.ariaExpanded] = [true, false];
    if (refocus) chip.focus();
    if (this.stale) this.draw();
  }

  pressedInMenu(event) {
    const items = [...this.menu.querySelectorAll("button")], step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    if (step) items.at((items.indexOf(this.focused) + step) % items.length).focus();
    else if (["Escape", "Tab"].includes(event.key)) this.closeMenu(true);
    else return;
    event.preventDefault();
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".board");
  if (!boards.has(root)) boards.set(root, new Board(root));
  boards.get(root).outbox.received(data.receipt, (sent) => setTriggerValue("event", sent));
  boards.get(root).update(data.board, data.refusal);
}
