// Showing recorded drawings as SVG. archive.py describes the tables. Nothing here knows what a figure means.

const UNITS = 10; // to a logical pixel
const MARKER_PATHS = 24; // many markers share a path, but not so many that a translucent pile stops looking darker

const BUILDERS = {
  path: (shape, attributes) => [svg("path", { ...attributes, d: shape })],
  image: (shape, attributes) => [svg("image", { ...attributes, href: shape, preserveAspectRatio: "none" })],

  text(shape, attributes) {
    const [x, y, textLength, ...words] = shape.split(" ");
    return [svg("text", { ...attributes, x, y, textLength, lengthAdjust: "spacingAndGlyphs" }, words.join(" "))];
  },

  markers(shape, attributes, marker) {
    const moves = shape.split(" ").map(Number);
    const paths = [];
    let x = 0;
    let y = 0;
    for (let index = 0; 2 * index < moves.length; index++) {
      x += moves[2 * index];
      y += moves[2 * index + 1];
      const place = index % MARKER_PATHS;
      paths[place] = `${paths[place] ?? ""}M${x} ${y}${marker}`;
    }
    return paths.map((d) => svg("path", { ...attributes, d, "fill-rule": "nonzero" }));
  },
};

function drawing(tables, shapeList, styleList) {
  const whole = document.createDocumentFragment();
  let parent = whole;
  let parentClip = "";
  tables.shapeLists[shapeList].forEach((named, index) => {
    const [kind, clip, attributes, marker] = tables.styles[tables.styleLists[styleList][index]];
    const shape = typeof named === "string" ? named : tables.longShapes[named[0]].slice(0, named[1]);
    if (clip.join(" ") !== parentClip) {
      parentClip = clip.join(" ");
      const [x, y, width, height] = clip;
      // An inner svg element clips, and needs no id to do so.
      parent = parentClip ? whole.appendChild(svg("svg", { x, y, width, height, viewBox: parentClip })) : whole;
    }
    parent.append(...BUILDERS[kind](shape, Object.fromEntries(attributes), marker));
  });
  return whole;
}

// One panel. Its `columns` are, for each layer, every frame's list of shapes and then every frame's list of styles.
class PanelView {
  constructor(tables, panel, board) {
    this.tables = tables;
    this.columns = panel.columns;
    const [left, top, width, height] = panel.box;
    const viewBox = `0 0 ${width * UNITS} ${height * UNITS}`;
    this.layers = Array.from({ length: panel.columns.length / 2 }, () => svg("svg", { viewBox }));
    this.shown = [];
    const attributes = panel.name ? { class: "panel", role: "img", "aria-label": panel.name } : { class: "key" };
    this.element = html("div", attributes, ...this.layers);
    this.element.style.cssText = `--left: ${left / board.width}; --top: ${top / board.height};
      --share: ${width / board.width}; aspect-ratio: ${width} / ${height}`;
  }

  show(frame) {
    this.layers.forEach((layer, index) => {
      const lists = [this.columns[2 * index][frame], this.columns[2 * index + 1][frame]];
      if (this.shown[index] === lists.join()) return;
      this.shown[index] = lists.join();
      layer.replaceChildren(drawing(this.tables, ...lists));
    });
  }
}

class BoardView {
  constructor(tables, board) {
    this.panels = board.panels.map((panel) => new PanelView(tables, panel, board));
    this.element = html("div", { class: "board" }, ...this.panels.map((panel) => panel.element));
    this.element.style.setProperty("--aspect", board.width / board.height);
    if (board.key.box[3]) {
      const key = new PanelView(tables, board.key, board);
      key.show(0);
      this.element.prepend(key.element);
    }
  }

  show(frame) {
    for (const panel of this.panels) panel.show(frame);
  }
}
