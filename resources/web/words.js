// A lecture's words and its contents, as words.py and lecture_page.py list them.

const MATHS_SCALE = 1.1; // the letters of maths are smaller than the text's at the same size

function spanOf(span) {
  if (!span.path) return span.bold ? html("strong", {}, span.text) : span.text;
  const [, top, width, height] = span.box;
  const em = span.em / MATHS_SCALE;
  const maths = svg("svg", { class: "maths", viewBox: span.box.join(" "), role: "img", "aria-label": span.text });
  maths.style.cssText = `width: ${width / em}em; vertical-align: ${-(top + height) / em}em`;
  maths.append(svg("path", { d: span.path }));
  return maths;
}

function paragraphs(blocks = []) {
  return blocks.map((block) => {
    const marker = block.marker ? [html("b", {}, block.marker)] : [];
    return html("p", { class: block.kind }, ...marker, html("span", {}, ...block.spans.map(spanOf)));
  });
}

// `chosen` is undefined while the question is open, and null if it was passed over.
function predictionOf(prediction, chosen, texts, choose) {
  const isOpen = chosen === undefined;
  const choices = prediction.choices.map((choice, index) => {
    let [tone, marker] = ["", choice.marker];
    if (!isOpen && index === prediction.answer) [tone, marker] = ["right", "✓"];
    else if (index === chosen) [tone, marker] = ["wrong", "✗"];
    const words = html("span", {}, ...choice.spans.map(spanOf));
    const button = html("button", { class: `choice ${tone}`, onclick: () => choose(index) });
    button.append(html("b", {}, marker), words);
    button.disabled = !isOpen;
    return button;
  });
  const explanation = isOpen ? [] : paragraphs(prediction.explanation);
  return [html("h3", {}, texts.predict), ...paragraphs(prediction.question), ...choices, ...explanation];
}

function taskOf(task, heading, hintLabel) {
  const hint = html("details", {}, html("summary", {}, hintLabel), ...paragraphs(task.hint));
  return [html("h3", {}, heading), ...paragraphs(task.text), ...(task.hint.length ? [hint] : [])];
}

// `open` is called with the numbers of a part and of a page in it.
function contentsOf(index, open) {
  const isCourse = index.contents.length > 1;
  const list = html("nav", { class: "contents", "aria-label": index.texts.contents });
  index.contents.forEach((part, partNumber) => {
    if (isCourse && part.group && part.group !== index.contents[partNumber - 1]?.group) {
      list.append(html("h2", {}, part.group));
    }
    const links = part.pages.map((title, pageNumber) => {
      const onclick = () => open(partNumber, pageNumber);
      const words = title.length ? title.map(spanOf) : ["…"];
      return html("li", {}, html("button", { class: "link", onclick }, ...words));
    });
    const heading = isCourse ? [html("h4", {}, `${partNumber + 1}. ${part.title}`)] : [];
    list.append(html("section", {}, ...heading, html("p", {}, part.summary), html("ol", {}, ...links)));
  });
  return list;
}
