// Sends a component's events to the page. Each is repeated until the page's receipt covers it;
// components/common/events.py says why.

const RESEND_MILLISECONDS = 1500;

class Outbox {
  constructor(root) {
    Object.assign(this, { root, sender: Math.random().toString(36), count: 0, events: [] });
  }

  send(event) {
    if (event) this.events.push({ ...event, number: ++this.count });
    this.trigger({ sender: this.sender, events: this.events });
  }

  received({ sender, number }, trigger) {
    this.trigger = trigger;
    if (sender === this.sender) this.events = this.events.filter((event) => event.number > number);
    clearTimeout(this.timer);
    const { count } = this;
    if (this.events.length) this.timer = setTimeout(() => this.root.isConnected && count === this.count && this.send(), RESEND_MILLISECONDS);
  }
}
