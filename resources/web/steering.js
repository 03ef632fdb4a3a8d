// What the address and the keys do to a Player. An address is such as #lesson=5&page=2&step=10, or #value=0.4.

async function openAddress(player) {
  const asked = new URLSearchParams(player.isAlone ? location.hash.slice(1) : "");
  const numberOf = (key, count) => Math.min(Math.max(parseInt(asked.get(key)) || 1, 1), count) - 1;
  const contents = player.index.contents;
  const partNumber = numberOf("lesson", contents.length || 1);
  const pageCount = contents.length ? contents[partNumber].pages.length : 1;
  const namesPage = ["lesson", "page", "step"].some((key) => asked.has(key));
  if (!pageCount || (contents.length && !namesPage)) return player.openContents();
  await player.open(partNumber, numberOf("page", pageCount), asked.get("value"));
  if (player.film && !player.isAsking && asked.has("step")) openStep(player, asked.get("step"));
}

function openStep(player, text) {
  const transport = player.transport;
  const wanted = text === "last" ? transport.last : Math.max(parseInt(text) || 0, 0);
  transport.goTo(wanted);
  if (wanted !== transport.step && wanted < transport.last) {
    player.notice.textContent = player.index.texts.notKept
      .replace("{wanted}", wanted.toLocaleString("en"))
      .replace("{shown}", transport.step.toLocaleString("en"));
  }
}

// The place on a slider of a value as an address writes it, or else the slider's own first place.
function placeOn(slider, text) {
  const place = slider.values.findIndex((value) => value === text || Number(typed(value)) === parseFloat(text));
  return place < 0 ? slider.first : place;
}

function typed(value) {
  return value.replaceAll("−", "-");
}

function addressOf({ page, index, partNumber, pageNumber, value, isAsking, transport }) {
  const address = new URLSearchParams();
  if (!page) return address;
  if (index.contents.length > 1) address.set("lesson", partNumber + 1);
  if (index.contents.length) address.set("page", pageNumber + 1);
  if (page.slider) address.set("value", typed(page.slider.values[value]));
  if (page.timeline && !isAsking) address.set("step", transport.step);
  return address;
}

function press(player, event) {
  if (player.closest('[aria-hidden="true"]')) return player.root.blur(); // its slide has been left
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const target = event.composedPath()[0];
  const isChoosing = target.matches("select, .slider input") && /^(Arrow|Home|End)/.test(event.key);
  const isPressing = target.matches("button, summary, select") && [" ", "Enter"].includes(event.key);
  const action = actionsOf(player, event.shiftKey ? 10 : 1)[event.key];
  if (isChoosing || isPressing) {
    event.stopPropagation(); // or slides round it would turn as well
  } else if (action) {
    event.stopPropagation();
    event.preventDefault();
    action();
  }
}

function actionsOf(player, frames) {
  const transport = player.transport;
  const actions = {};
  if (player.index.contents.length) {
    actions.PageDown = actions.ArrowRight = () => player.advance();
    actions.PageUp = actions.ArrowLeft = () => player.turn(-1);
  }
  if (player.film && !transport.element.hidden) {
    actions[" "] = () => transport.toggle();
    actions.ArrowRight = () => transport.move(frames);
    actions.ArrowLeft = () => transport.move(-frames);
    actions.Home = () => transport.goTo(0);
    actions.End = () => transport.goToEnd();
  }
  return actions;
}
