// The small parts that the page is built from. Users' text only ever becomes text nodes.
// All the page's scripts and styles keep to what Chromium 68 has, since TVs are never updated.

export const byId = (id) => document.getElementById(id);

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

export function fill(element, children) {
  element.textContent = "";
  element.append(...children.filter(Boolean));
}

// A screen reader speaks whatever is set, so what has not changed is left alone.
export function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export const overflows = (element) => element.scrollHeight > element.clientHeight + 1;

// Make an element's type smaller, a step at a time, until it fits or is half its size.
export function shrinkUntil(element, fits) {
  element.style.fontSize = "";
  const usual = parseFloat(getComputedStyle(element).fontSize);
  for (let percent = 95; percent >= 50 && !fits(); percent -= 5) {
    element.style.fontSize = `${(usual * percent) / 100}px`;
  }
}

export function bar({ value, full }) {
  const share = full ? Math.max(0, Math.min(1, value / full)) : 0;
  const filled = make("i", share > 0.5 ? "good" : share > 0.25 ? "warn" : "bad");
  filled.style.width = `${100 * share}%`;
  return make("span", "bar", filled);
}

export function outOf({ value, full }) {
  const figure = make("b", "figure", `${value}`, make("small", "", `/${full}`));
  figure.setAttribute("role", "img");
  figure.setAttribute("aria-label", `${value} of ${full}`);
  return figure;
}

// A name that is cut short where it must be, but never loses the number of a copy.
export function nameTag(name) {
  const [, kind, number] = /^([^]*?)( ×?\d+)?$/.exec(name);
  return make("span", "name", make("span", "kind", kind), number && make("span", "number", number));
}

const TONES = { unhurt: "good", hurt: "warn", frozen: "warn", fled: "quiet", dead: "quiet" };

// A combatant's state, and then any other words about them.
export function marks(state, others) {
  const words = others.map((word) => make("span", "warn", word));
  if (state) words.unshift(make("span", TONES[state] || "bad", state));
  const parts = [];
  for (const word of words) parts.push(parts.length ? " · " : "", word);
  return make("span", "marks", ...parts);
}
