// Time: the buttons, the scrubber and the worked line. A film holds some of a run's steps, and each is a frame.

// The window's pace: three steps a second at first, then ever faster.
const SLOWEST = 3;
const GROWTH = 0.75;
const EVEN_PACE = 16;
const SPEEDS = { "¼×": 0.25, "½×": 0.5, "1×": 1, "2×": 2, "4×": 4 };
const NOTCHES = 2000;

class Transport {
  // `moved` is called when there is another frame to show, and `rested` when the reader has arrived somewhere.
  constructor(texts, moved, rested) {
    this.texts = texts;
    this.moved = moved;
    this.rested = rested;
    this.position = 0; // where the reader wants to be, which outlasts a shorter run. Infinity is wherever it rests.
    this.request = null; // of the next animation frame, while it plays

    this.playButton = iconButton("play", texts.play, () => this.toggle());
    this.scrubber = html("input", { type: "range", class: "scrubber", max: NOTCHES, "aria-label": texts.step });
    this.scrubber.addEventListener("input", () => this.scrub());
    this.count = html("span", { class: "count" });
    const speeds = Object.entries(SPEEDS).map(([text, value]) => html("option", { value }, text));
    this.speed = html("select", { class: "speed", "aria-label": texts.speed }, ...speeds);
    this.speed.value = 1;
    this.extras = html("div", { class: "extras" }, this.speed);
    this.line = html("div", { class: "worked" });
    const buttons = html(
      "div",
      { class: "buttons" },
      iconButton("first", texts.first, () => this.goTo(0)),
      iconButton("back", texts.back, () => this.move(-1)),
      this.playButton,
      iconButton("forward", texts.forward, () => this.move(1)),
      iconButton("last", texts.last, () => this.goToEnd()),
    );
    this.element = html("div", { class: "transport" }, buttons, this.scrubber, this.count, this.extras);
  }

  load(film, stops = []) {
    this.film = film;
    this.stops = stops;
    this.frame = null;
    // Each part gets the room of its longest text, so that nothing jumps about during play.
    const longest = (texts) => `${Math.max(...texts.map((text) => text.length))}`;
    this.count.style.setProperty("--letters", longest(film.counts));
    const cells = (film.lines[0] ?? []).map((_, place) => {
      const cell = html("span", {}, html("i"), html("span"), html("b"));
      cell.style.setProperty("--letters", longest(film.lines.map((line) => line[place]?.join("") ?? "")));
      return cell;
    });
    this.line.replaceChildren(...cells);
    this.show();
  }

  get step() {
    return this.film.steps[this.frame];
  }

  get last() {
    return this.film.steps.at(-1);
  }

  get nextStop() {
    return this.stops.find((stop) => stop > this.step);
  }

  // The scrubber gives a long run's first steps more room.
  warped(step) {
    return this.film.logPace ? Math.log1p(step) : step;
  }

  show() {
    const film = this.film;
    const position = this.position === Infinity ? film.rest : this.position;
    const frame = Math.max(film.steps.findLastIndex((step) => step <= position), 0);
    const isNew = frame !== this.frame;
    this.frame = frame;
    this.scrubber.value = (NOTCHES * this.warped(this.step)) / (this.warped(this.last) || 1);
    if (!isNew) return;
    this.count.textContent = film.counts[frame];
    this.scrubber.setAttribute("aria-valuetext", film.counts[frame]);
    [...this.line.children].forEach((cell, place) => {
      [...cell.children].forEach((part, index) => (part.textContent = film.lines[frame][place]?.[index] ?? ""));
    });
    this.moved();
  }

  goTo(step) {
    this.pause();
    this.position = step > 0 && step === this.film.rest ? Infinity : step;
    this.show();
    this.rested();
  }

  // Where play rests or, from there, the very last step.
  goToEnd() {
    this.goTo(this.step < this.film.rest ? this.film.rest : this.last);
  }

  move(frames) {
    this.goTo(this.film.steps[this.frame + frames] ?? (frames < 0 ? 0 : this.last));
  }

  scrub() {
    const wanted = (this.scrubber.value / NOTCHES) * this.warped(this.last);
    const distance = (step) => Math.abs(this.warped(step) - wanted);
    this.goTo(this.film.steps.reduce((best, step) => (distance(step) < distance(best) ? step : best)));
  }

  toggle() {
    if (this.request) this.goTo(this.step);
    else this.play();
  }

  // Play to the next stop, or from the start if this is the end.
  play() {
    this.pause();
    this.position = this.step < this.last ? this.step : 0;
    this.show();
    let before = null;
    const tick = (now) => {
      const seconds = Math.min((now - (before ?? now)) / 1000, 0.1) * this.speed.value; // a hitch swallows no steps
      before = now;
      const goal = this.nextStop ?? (this.step < this.film.rest ? this.film.rest : this.last);
      this.position += seconds * (this.film.isEven ? EVEN_PACE : Math.max(SLOWEST, GROWTH * this.position));
      if (this.position >= goal) return this.goTo(goal);
      this.show();
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
    this.showPlaying("pause");
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = null;
    this.showPlaying("play");
  }

  showPlaying(action) {
    this.playButton.querySelector("path").setAttribute("d", ICONS[action]);
    this.playButton.title = this.playButton.ariaLabel = this.texts[action];
  }
}
