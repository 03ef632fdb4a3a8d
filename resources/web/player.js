// The element: which page is open, and in which theme and shape.

const LEAST_WIDE = 740; // pixels; in less, the wide board's text would be too small
const BESIDE = 1100; // the least width in which a lecture's words stand beside its figure
const SLIDE_MARGIN = 16;
const DARK_SYSTEM = matchMedia("(prefers-color-scheme: dark)");

class Player extends HTMLElement {
  async connectedCallback() {
    this.started ??= this.start(); // once only, though a notebook may move the element about
    await this.started;
    this.listen();
    this.showTheme();
    this.toggleAttribute("ready", true);
  }

  disconnectedCallback() {
    this.transport?.pause();
    this.listening?.abort();
  }

  async start() {
    this.packed = this.dataset.packed.split(" ");
    this.index = await unpacked(this.packed[0]);
    if (document.readyState === "loading") await new Promise((done) => addEventListener("DOMContentLoaded", done));
    // Alone in its file, it may have the whole window, its keys and its address. Inside another page it has none.
    const isOwnFile = document.head.querySelector("meta[name=generator]")?.content === "gd-explorer";
    this.isAlone = isOwnFile && document.querySelectorAll("[data-packed]").length === 1;
    this.parts = [];
    this.answers = new Map(); // by page
    this.build();
    await openAddress(this);
    this.hasOpened = true;
  }

  build() {
    const { texts, themes, css, fonts, language, contents } = this.index;
    this.transport = new Transport(texts, () => this.showFrame(), () => this.rested());
    this.heading = html("h1");
    this.words = html("div", { class: "prose" });
    this.ending = html("div", { class: "prose ending", "aria-live": "polite" });
    this.figure = html("div", { class: "figure" });
    const room = html("div", { class: "room" }, this.figure);
    this.remarks = html("div", { class: "remarks" });
    this.notice = html("div", { class: "notice", role: "status" });
    this.slider = html("label", { class: "slider" });
    this.controls = html("div", { class: "controls" });
    this.feedback = html("div", { class: "feedback", role: "status" });
    this.controls.append(this.notice, this.transport.line, this.feedback, this.slider, this.transport.element);
    this.stage = html("div", { class: "stage" }, room, this.remarks, this.controls);
    this.main = html("div", { class: "main" });
    this.place = html("span", { class: "place" });
    this.previous = html("button", { class: "previous", onclick: () => this.turn(-1) }, texts.previous);
    this.next = html("button", { class: "next", onclick: () => this.advance() }, texts.next);
    const toContents = html("button", { class: "to-contents", onclick: () => this.openContents() }, texts.contents);
    this.bar = html("div", { class: "bar" }, toContents, this.place, this.previous, this.next);
    if (themes.light && themes.dark) {
      const flip = () => this.showTheme((this.chosenTheme = this.theme === "dark" ? "light" : "dark"));
      (contents.length ? this.bar : this.transport.extras).append(iconButton("theme", texts.theme, flip));
    }
    this.root = html("div", { class: "player", lang: language, tabindex: 0, role: "group" });
    this.root.ariaLabel = texts.player;
    this.root.append(...(contents.length ? [this.bar] : []), this.heading, this.main);
    this.root.classList.toggle("alone", this.isAlone);
    this.root.style.setProperty("--fonts", fonts.map((name) => JSON.stringify(name)).join());
    this.attachShadow({ mode: "open" }).append(html("style", {}, css), this.root);
    if (this.isAlone) document.body.style.margin = 0;
    this.showTheme();
  }

  listen() {
    this.listening?.abort();
    this.listening = new AbortController();
    const { signal } = this.listening;
    (this.isAlone ? document : this).addEventListener("keydown", (event) => press(this, event), { signal });
    DARK_SYSTEM.addEventListener("change", () => this.showTheme(), { signal });
    const resizes = new ResizeObserver(() => requestAnimationFrame(() => this.showBoard()));
    resizes.observe(this);
    const restyles = new MutationObserver(() => this.showTheme()); // a site's own switch for light and dark
    if (this.isAlone) addEventListener("hashchange", () => openAddress(this), { signal });
    else for (const each of [document.documentElement, document.body]) restyles.observe(each, { attributes: true });
    signal.onabort = () => [resizes, restyles].forEach((observer) => observer.disconnect());
  }

  // Themes and shapes

  showTheme(name = this.chosenTheme ?? this.index.theme ?? this.themeAround()) {
    this.theme = name;
    const { colours, transparent } = this.index.themes[name];
    for (const [key, colour] of Object.entries(colours)) this.root.style.setProperty(`--${key}`, colour);
    this.root.style.colorScheme = name.endsWith("dark") ? "dark" : "light";
    this.root.classList.toggle("transparent", transparent);
    if (this.isAlone && !transparent) document.body.style.background = colours.paper;
    this.showBoard();
  }

  // The system's theme or, inside another page, the one that suits that page's text.
  themeAround() {
    if (this.isAlone) return DARK_SYSTEM.matches ? "dark" : "light";
    const pixel = html("canvas").getContext("2d"); // which understands every way to write a colour
    pixel.fillStyle = getComputedStyle(this.parentElement ?? document.body).color;
    pixel.fillRect(0, 0, 1, 1);
    return pixel.getImageData(0, 0, 1, 1).data[1] > 140 ? "dark" : "light";
  }

  // The height to fill: the window's, or what is left of a reveal.js slide. Elsewhere it takes what it needs.
  fitHeight() {
    const slides = this.closest(".reveal .slides");
    const height = slides ? `${slides.offsetHeight - this.offsetTop - SLIDE_MARGIN}px` : "100dvh";
    this.root.classList.toggle("on-slide", Boolean(slides));
    this.root.classList.toggle("fitted", this.isAlone || Boolean(slides));
    this.root.style.setProperty("--height", height);
  }

  showBoard() {
    this.fitHeight();
    this.root.classList.toggle("beside", this.root.offsetWidth >= BESIDE);
    const shape = this.root.offsetWidth >= LEAST_WIDE ? "wide" : "narrow";
    this.root.dataset.shape = shape;
    const recorded = this.film?.boards[`${shape} ${this.theme}`];
    if (!recorded || recorded === this.recorded) return;
    this.recorded = recorded;
    const runs = this.index.themes[this.theme].runs;
    this.root.style.setProperty("--run", runs[this.film.run % runs.length]);
    this.board = new BoardView(this.tables, recorded);
    this.board.show(this.transport.frame);
    this.figure.replaceChildren(this.board.element);
  }

  // Pages

  async open(partNumber, pageNumber, value) {
    this.parts[partNumber] ??= unpacked(this.packed[partNumber + 1]);
    const tables = await this.parts[partNumber];
    const page = tables.pages[pageNumber];
    Object.assign(this, { tables, page, partNumber, pageNumber });
    this.value = page.slider ? placeOn(page.slider, value) : 0;
    this.transport.pause();
    this.transport.position = page.opensAtRest ? Infinity : page.opening;
    this.showSlider();
    this.showPage();
    const part = this.index.contents[partNumber];
    if (part) this.showPlace(`${pageNumber + 1} / ${part.pages.length}`, part.title);
  }

  openContents() {
    this.transport.pause();
    this.page = this.film = null;
    this.heading.replaceChildren(this.index.title);
    this.main.className = "main";
    this.main.replaceChildren(contentsOf(this.index, (part, page) => this.open(part, page)));
    this.showPlace();
  }

  showPlace(...texts) {
    this.place.textContent = texts.filter(Boolean).join(" · ");
    this.previous.disabled = !this.page;
    this.showNext();
    this.rested();
    if (this.hasOpened) {
      this.root.focus({ preventScroll: true }); // what had the focus may be gone
      if (this.getBoundingClientRect().top < 0) this.scrollIntoView();
    }
  }

  get isAsking() {
    return Boolean(this.page?.prediction) && !this.answers.has(this.page);
  }

  // The words follow the slider, once any question is answered.
  showWords() {
    const { page, isAsking } = this;
    const texts = this.index.texts;
    const wording = page.trials && !isAsking ? page.trials[this.value] : page;
    const choose = (choice) => this.answer(choice);
    const chosen = this.answers.get(page);
    const prediction = wording.prediction ? predictionOf(wording.prediction, chosen, texts, choose) : [];
    const heading = wording.feedback ? texts.taskHere : texts.task;
    const task = wording.task && !isAsking ? taskOf(wording.task, heading, texts.hint) : [];
    this.heading.replaceChildren(...wording.title.map(spanOf));
    const caution = wording.caution ? [html("p", { class: "caution" }, wording.caution)] : [];
    this.words.replaceChildren(...paragraphs(wording.text), ...caution, ...prediction);
    this.ending.replaceChildren(...(isAsking ? [] : paragraphs(wording.ending)));
    // A task that can be done here stands over the figure, where a phone shows it.
    (wording.feedback ? this.words : this.ending).append(...task);
    this.feedback.replaceChildren(...paragraphs(wording.feedback));
    this.feedback.classList.toggle("done", Boolean(wording.isDone));
  }

  showPage() {
    const { page, isAsking } = this;
    this.showWords();
    this.ending.hidden = false;
    this.slider.hidden = isAsking;
    const hasWords = this.words.hasChildNodes() || this.ending.hasChildNodes();
    const hasPicture = page.image || page.films.length;
    const columns = hasPicture ? [this.words, this.stage, this.ending] : [this.words, this.ending];
    this.main.className = hasWords && hasPicture ? "main both" : "main";
    this.main.replaceChildren(...columns);
    this.transport.element.hidden = isAsking || !page.timeline;
    this.showFilm();
  }

  showFilm() {
    const page = this.page;
    this.film = this.isAsking ? page.asking : page.films[this.value];
    this.board = this.recorded = null;
    this.controls.hidden = !this.film;
    this.remarks.replaceChildren(...(this.film?.remarks ?? []).map((text) => html("p", {}, text)));
    if (page.image) this.figure.replaceChildren(html("img", { src: page.image, alt: this.heading.textContent }));
    if (this.film) this.transport.load(this.film, this.film.stops);
    this.showBoard();
  }

  showFrame() {
    this.board?.show(this.transport.frame);
    this.notice.textContent = "";
    // In a lecture, whatever tells the ending waits for it.
    const isWaiting = this.transport.nextStop !== undefined;
    const isTrying = this.value !== (this.page.slider?.first ?? 0);
    this.ending.hidden = isWaiting;
    this.remarks.style.visibility = isWaiting && !isTrying ? "hidden" : "";
    this.showNext();
  }

  showSlider() {
    const slider = this.page.slider;
    this.slider.replaceChildren();
    if (!slider) return;
    const input = html("input", { type: "range", max: slider.values.length - 1, value: this.value });
    const output = html("b");
    output.style.setProperty("--letters", Math.max(...slider.values.map((text) => text.length)));
    const showValue = () => (output.textContent = input.ariaValueText = slider.values[this.value]);
    input.addEventListener("input", () => {
      this.value = input.valueAsNumber;
      showValue();
      if (this.page.trials) this.showWords();
      this.showFilm();
      this.rested();
    });
    showValue();
    this.slider.append(slider.label, input, output);
  }

  answer(choice) {
    this.answers.set(this.page, choice);
    this.showPage();
    this.showNext();
    this.root.focus({ preventScroll: true });
    // Under the words, the figure may be out of sight, and then waits for "Next".
    if (this.hasStopAhead && this.root.matches(".beside")) this.transport.play();
  }

  get hasStopAhead() {
    return Boolean(this.film) && this.transport.nextStop !== undefined;
  }

  // The numbers of the part and the page that lie so far from here, if there is such a page.
  neighbour(by) {
    const all = this.index.contents.flatMap((part, partNumber) => part.pages.map((_, page) => [partNumber, page]));
    const here = this.page ? all.findIndex(([part, page]) => part === this.partNumber && page === this.pageNumber) : -1;
    return all[here + by];
  }

  showNext() {
    this.next.disabled = !this.isAsking && !this.hasStopAhead && !this.neighbour(1);
  }

  // What a clicker does: reveal the answer, then go to each stop, then turn the page.
  advance() {
    if (this.isAsking) this.answer(null);
    else if (!this.hasStopAhead) this.turn(1);
    else if (this.transport.request) this.transport.goTo(this.transport.nextStop);
    else this.playInView();
  }

  playInView() {
    if (!this.root.matches(".beside")) this.stage.scrollIntoView({ block: "nearest", behavior: "smooth" });
    this.transport.play();
  }

  turn(by) {
    const neighbour = this.neighbour(by);
    if (neighbour) this.open(...neighbour);
    else if (by < 0) this.openContents();
  }

  // Keep the address true, so that it can be shared. Browsers ration such changes, so wait for a pause.
  rested() {
    if (!this.isAlone || !this.hasOpened || location.protocol === "about:") return;
    clearTimeout(this.addressTimer);
    const address = () => `${location.href.split("#")[0]}#${addressOf(this)}`;
    this.addressTimer = setTimeout(() => history.replaceState(null, "", address()), 300);
  }
}
