// Draws the state that Affray pushes. Users' text only ever becomes text nodes.
"use strict";

const SILENCE_ALLOWED = 25000; // Two heartbeats missed.
const PAUSE_BEFORE_RETRY = 1000;
const SENTENCES = 10;
const STAGES = { waiting: "Waiting for the game master", "line-up": "Get ready", party: "Between fights" };

const byId = (id) => document.getElementById(id);
let state = null;
let mine = remembered();
let stream = null;
let retry = 0;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

// A screen reader speaks whatever is set, so what has not changed is left alone.
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

// The chosen character. A browser may refuse to keep anything, and then it lasts until a reload.

function remembered() {
  try { return localStorage.getItem("character") || ""; } catch { return ""; }
}

function choose(name) {
  mine = name === mine ? "" : name;
  try { localStorage.setItem("character", mine); } catch { /* See above. */ }
  draw();
  if (mine) window.scrollTo(0, 0);
}

// The parts of the page.

function bar({ value, full }) {
  const share = full ? Math.max(0, Math.min(1, value / full)) : 0;
  const filled = make("i", share > 0.5 ? "good" : share > 0.25 ? "warn" : "bad");
  filled.style.width = `${100 * share}%`;
  const whole = make("span", "bar", filled);
  whole.setAttribute("aria-hidden", "true");
  return whole;
}

function outOf(value, full) {
  const slash = make("span", "", "/");
  slash.setAttribute("aria-hidden", "true");
  return make("b", "figure", `${value}`, make("small", "", slash, make("span", "unseen", " of "), `${full}`));
}

function marks(one) {
  const words = [one.state, ...one.conditions].filter(Boolean);
  const tone = (word) => ({ unhurt: "good", hurt: "warn", fled: "", dead: "" })[word] ?? "bad";
  return words.length && make("span", "marks", ...words.flatMap((word, n) => [
    " ", make("span", one.state && !n ? tone(word) : "warn", word),
  ]));
}

function row(one) {
  const place = one.name === state.active ? "now" : one.name === state.next ? "next" : "";
  const parts = [make("span", "place", place), " ", make("span", "name", one.name), " "];
  const item = make("li", `${place} ${one.fallen ? "fallen" : ""}`);
  if (place === "now") item.setAttribute("aria-current", "true");
  if (!one.health) {
    item.append(make("div", "foe", ...parts, marks(one)));
    return item;
  }
  const button = make("button", "", ...parts, outOf(one.health.value, one.health.full), bar(one.health), marks(one));
  button.dataset.name = one.name;
  button.setAttribute("aria-pressed", one.name === mine);
  button.onclick = () => choose(one.name);
  item.append(button);
  return item;
}

// In a crowd, like foes who come between the same two notable rows share one row.
function gathered(order) {
  const rows = [];
  let alike = new Map();
  for (const one of order) {
    const kind = one.name.replace(/ \d+$/, "");
    const first = alike.get(`${kind} ${one.state}`);
    if (one.health || one.name === state.active || one.name === state.next) {
      alike = new Map();
      rows.push(one);
    } else if (first) {
      first.name = `${kind} × ${++first.count}`;
    } else {
      rows.push({ ...one, count: 1 });
      alike.set(`${kind} ${one.state}`, rows.at(-1));
    }
  }
  return rows;
}

function drawOrder(me) {
  const crowded = state.order.length > 10;
  const kept = state.order.filter((one) => one.health || !(crowded && one.fallen));
  const shown = crowded ? gathered(kept) : kept;
  const fallen = state.order.length - kept.length;
  const focused = document.activeElement?.dataset.name;
  const list = byId("order");
  list.replaceChildren(...shown.map(row));
  list.dataset.size = shown.length > 20 ? "horde" : shown.length > 8 ? "many" : "few";
  [...list.querySelectorAll("button")].find((each) => each.dataset.name === focused)?.focus({ preventScroll: true });
  const now = list.querySelector(".now");
  if (now) list.scrollTop = now.offsetTop - list.offsetTop - list.clientHeight / 3;
  say("order-title", state.stage === "fight" ? "Order" : state.stage === "over" ? "Who fought" : "The party");
  say("fallen", fallen ? `${fallen} more are dead or have fled.` : "");
  say("hint", !me && state.sheets.length ? "Tap your character to see their sheet." : "");
  byId("who").hidden = !state.order.length;
}

function tile(figure) {
  const value = figure.left === null ? make("b", "figure", figure.value) : outOf(figure.left, figure.value);
  return make("li", figure.about ? "lowered" : "", make("span", "", figure.label), " ", value);
}

function entry({ label, value, about, gauge }) {
  return make("li", "", make("span", "", label), " ", make("b", "", value), " ", about && make("small", "", about), gauge && bar(gauge));
}

// What changes in a fight stays in view. The rest is folded away.
function drawSheet(me) {
  const sheet = me && state.sheets.find((each) => each.name === me.name);
  byId("sheet").hidden = !sheet;
  document.body.classList.toggle("with-sheet", Boolean(sheet));
  if (!sheet) return;
  const panel = ({ title, figures }, kind, each) => [make("h3", "", title), make("ul", kind, ...figures.map(each))];
  const usedUp = sheet.scores.flatMap((each) => each.figures).filter((each) => each.left !== null);
  const gear = sheet.panels.filter((each) => each.gear).flatMap((each) => each.figures);
  byId("glance").replaceChildren(
    make("p", "health", make("span", "", "Health "), outOf(me.health.value, me.health.full), marks(me), bar(me.health)),
    ...usedUp.map(({ label, left, value }) => make("p", "", `${label} `, outOf(left, value), bar({ value: left, full: value }))),
    make("ul", "entries", ...gear.map((each) => entry({ ...each, about: "" }))),
  );
  byId("rest").replaceChildren(
    make("p", "", sheet.who.map(({ label, value }) => `${label}: ${value}`).join(" · ")),
    ...sheet.scores.flatMap((each) => panel(each, "tiles", tile)),
    ...sheet.panels.flatMap((each) => panel(each, "entries", entry)),
  );
  say("sheet-name", sheet.name);
}

function drawTurn(me) {
  const { asked, active, next, result, stage } = state;
  const amAsked = Boolean(me && asked?.name === me.name);
  const amUp = amAsked || Boolean(me && !asked && active === me.name);
  const roll = asked && `${asked.dice} ${asked.label.startsWith("to ") ? "" : "for "}${asked.label}`;
  const now = STAGES[stage] || result || active || `Round ${state.round}`;
  const then = next && (next === me?.name ? "You are next" : `Next: ${next}`);
  say("now", amAsked ? `Roll ${asked.dice}` : amUp ? "Your turn" : now);
  say("next", amAsked ? roll.slice(asked.dice.length + 1) : asked ? `${asked.name} rolls ${roll}` : then);
  if (amUp && !byId("turn").classList.contains("mine") && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
  byId("turn").classList.toggle("mine", amUp);
  document.title = amUp ? "Your turn" : state.title;
}

function drawStory() {
  const shortened = (lines) => [...lines.slice(0, SENTENCES), `And ${lines.length - SENTENCES} more things happen`];
  const words = (lines) => `${(lines.length > SENTENCES + 2 ? shortened(lines) : lines).join(". ")}.`;
  byId("story").replaceChildren(...state.story.flatMap(({ heading, paragraphs }) => [
    ...(heading ? [make("h3", "", heading)] : []),
    ...paragraphs.map((lines) => make("p", "", words(lines))),
  ]));
  byId("told").hidden = !state.story.length;
  say("announcer", state.story.length ? words(state.story[0].paragraphs[0]) : "");
}

function draw() {
  const me = state.order.find((one) => one.health && one.name === mine);
  say("title", state.title);
  say("round", state.round ? `Round ${state.round}` : "");
  drawTurn(me);
  drawOrder(me);
  drawSheet(me);
  drawStory();
}

// Keeping in touch.

function connectIn(milliseconds) {
  clearTimeout(retry);
  retry = setTimeout(connect, milliseconds);
}

async function explainTheSilence() {
  const answer = await fetch("state.json", { method: "HEAD" }).catch(() => null);
  if (stream.readyState === EventSource.OPEN) return;
  say("trouble", answer?.status === 404 ? "This address has changed. Ask for the new code." : "Reconnecting…");
}

function connect() {
  stream?.close();
  connectIn(SILENCE_ALLOWED);
  stream = new EventSource("events");
  stream.addEventListener("heartbeat", () => connectIn(SILENCE_ALLOWED));
  stream.onmessage = ({ data }) => {
    connectIn(SILENCE_ALLOWED);
    state = JSON.parse(data);
    say("trouble", state.stale ? "Waiting for the save…" : "");
    draw();
  };
  stream.onerror = () => {
    stream.close();
    connectIn(PAUSE_BEFORE_RETRY);
    explainTheSilence();
  };
}

// A phone that slept may hold a connection that looks open and is dead.
document.addEventListener("visibilitychange", () => document.hidden || connect());
window.addEventListener("online", connect);
connect();
