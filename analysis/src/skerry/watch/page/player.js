// Time. One request is out at once: the user's next order, or else the next frame of play.

/**
 * @typedef {import("./protocol.js").Frame} Frame
 * @typedef {import("./protocol.js").Fields} Fields
 * @typedef {object} Owner
 * @property {(request: Fields) => Promise<Frame>} fetch asks for a frame, and shows it
 * @property {(error: unknown) => void} fail
 * @property {() => void} changed
 */

// In ticks a second.
export const SPEEDS = [1, 2, 5, 10, 30, 60, 200, 1000, 5000];
const MOST_FRAMES_A_SECOND = 60;
// How often a run that is still going is asked how far it has got.
const POLL_MS = 2000;

export class Player {
  /** @param {Owner} owner */
  constructor(owner) {
    this.owner = owner;
    /** 1 forwards, -1 backwards or 0 paused. */
    this.direction = 0;
    this.speed = 10;
    /** @type {Fields[]} */
    this.orders = [];
    /** @type {Fields | null} The request that is out, unless it is one of play. */
    this.current = null;
    /** @type {Frame | null} */
    this.frame = null;
    this.isStale = true;
    this.isLost = false;
    this.isClosed = false;
    this.playedAt = 0;
    this.askedAt = 0;
    this.wake = () => {};
  }

  get isBusy() {
    return (
      !this.isLost &&
      Boolean(this.current || this.orders.length || this.isStale || this.frame?.seeking)
    );
  }

  /** The tick that it is going to, or else is at. */
  get goal() {
    const order = this.orders[this.orders.length - 1] ?? this.current;
    return order?.tick ?? this.frame?.seeking?.to ?? this.frame?.tick ?? 0;
  }

  /** @param {number} direction */
  play(direction) {
    this.direction = direction;
    this.playedAt = 0;
    this.rouse();
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.rouse();
  }

  /** @param {number} step */
  step(step) {
    this.direction = 0;
    // A key that is held down must not pile up more steps than can be taken.
    if (this.orders.length < 8) {
      this.order({ step });
    }
  }

  /** @param {number} tick */
  goTo(tick) {
    this.direction = 0;
    this.orders = this.orders.filter((order) => !("tick" in order || "step" in order));
    this.order({ tick });
  }

  /** @param {Fields} request */
  order(request) {
    this.orders.push(request);
    this.rouse();
  }

  /** Asks for the same tick again, as the view has changed. */
  refresh() {
    this.isStale = true;
    this.rouse();
  }

  retry() {
    this.isLost = false;
    this.refresh();
  }

  close() {
    this.isClosed = true;
    this.wake();
  }

  rouse() {
    this.wake();
    this.owner.changed();
  }

  async run() {
    while (!this.isClosed) {
      const wait = this.timeToWait();
      if (wait > 0) {
        await this.sleep(wait);
      } else {
        await this.ask(this.next());
      }
    }
  }

  /** @param {number} milliseconds */
  sleep(milliseconds) {
    return new Promise((resolve) => {
      const timer = Number.isFinite(milliseconds) ? setTimeout(resolve, milliseconds) : undefined;
      this.wake = () => resolve(clearTimeout(timer));
    });
  }

  timeToWait() {
    if (this.isLost || this.isBusy) {
      return this.isLost ? Infinity : 0;
    }
    if (this.direction && !this.isCaughtUp) {
      return this.playedAt + this.period() - performance.now();
    }
    return this.frame?.running ? this.askedAt + POLL_MS - performance.now() : Infinity;
  }

  period() {
    return 1000 / Math.min(this.speed, MOST_FRAMES_A_SECOND);
  }

  /** Whether play must wait for a run that is still going. */
  get isCaughtUp() {
    const { frame, direction } = this;
    return (
      direction > 0 && Boolean(frame?.running && !frame.pokes.length && frame.tick >= frame.last)
    );
  }

  /** @returns {Fields} */
  next() {
    this.current =
      this.orders.shift() ?? this.frame?.seeking?.request ?? (this.isStale ? {} : null);
    this.isStale = false;
    const now = performance.now();
    if (this.current || !this.direction) {
      return this.current ?? {};
    }
    const elapsed = this.playedAt ? Math.min(now - this.playedAt, 250) : this.period();
    // A timer wakes late, so the next frame is timed from when this one was due.
    this.playedAt = Math.max(this.playedAt + this.period(), now - this.period() / 2);
    const ticks = this.speed > MOST_FRAMES_A_SECOND ? Math.round((this.speed * elapsed) / 1000) : 1;
    return { step: this.direction * Math.max(1, ticks) };
  }

  /** @param {Fields} request */
  async ask(request) {
    // The last frame is drawn while the next is made. A hidden tab draws none, and so asks no more.
    const drawn = new Promise(requestAnimationFrame);
    try {
      const frame = await this.owner.fetch(request);
      this.frame = frame;
      if (frame.ended || (this.direction < 0 && frame.tick === frame.first)) {
        this.direction = 0;
      }
    } catch (error) {
      const frame = this.frame && { ...this.frame, seeking: null, running: false };
      Object.assign(this, { direction: 0, orders: [], isStale: false, frame });
      this.owner.fail(error);
    }
    this.current = null;
    this.askedAt = performance.now();
    this.owner.changed();
    await drawn;
  }
}
