// A player's own character: the card for the glance, and the whole sheet.

import { bar, byId, fill, make, marks, nameTag, outOf, shrinkUntil } from "./parts.js";

const MOST_ACTIONS = 6;
const LONGEST_IN_ONE_TILE = 4;
const SHARE_FOR_THE_NEWS = 0.22; // Of the screen's height.

function tile({ label, value, about, gauge }) {
  const parts = gauge ? [outOf(gauge), bar(gauge)] : [make("b", "figure", value)];
  const mood = gauge ? (gauge.value ? "" : "empty") : about ? "changed" : "";
  const width = value.length > LONGEST_IN_ONE_TILE ? " long" : "";
  return make("li", mood + width, make("span", "label", label), " ", ...parts, about && make("small", "", ` ${about}`));
}

function entry({ label, value, about, gauge }) {
  const parts = [make("span", "label", label), " ", make("b", "", value), " "];
  return make("li", "", ...parts, about && make("small", "", about), gauge && bar(gauge));
}

function list(className, figures, draw) {
  return figures.length && make("ul", className, ...figures.map(draw));
}

// The card must leave the news its room above the fold. Its actions give way first, as the sheet
// has them too.
function fitAboveTheFold(card) {
  const room = document.documentElement.clientHeight * (1 - SHARE_FOR_THE_NEWS) - byId("turn").offsetHeight;
  const fits = () => card.offsetHeight <= room;
  const actions = Array.from(card.querySelectorAll(".entries li"));
  card.style.fontSize = "";
  while (actions.length && !fits()) actions.pop().remove();
  shrinkUntil(card, fits);
}

export function drawCard(me) {
  const card = byId("card");
  card.hidden = !me;
  if (!me) {
    fill(card, []);
    return;
  }
  const health = make("p", "health", make("span", "label", me.healthLabel), " ", outOf(me.health));
  fill(card, [
    make("div", "top", make("h2", "", nameTag(me.name)), health),
    bar(me.health),
    marks(me.state, [...me.besideHealth, ...me.conditions, ...me.remarks]),
    me.declared && make("p", "order", `This round you will ${me.declared}.`),
    list("tiles", [...me.figures, ...me.supplies], tile),
    list("entries", me.actions.slice(0, MOST_ACTIONS), entry),
  ]);
  fitAboveTheFold(card);
}

export function drawSheet(me) {
  byId("sheet").hidden = !me;
  const parts = me ? [make("p", "", me.who.map(({ label, value }) => `${label}: ${value}`).join(" · "))] : [];
  for (const { title, figures } of me ? me.scores : []) {
    parts.push(make("h3", "", title), list("tiles", figures, tile));
  }
  for (const { title, figures } of me ? me.panels : []) {
    parts.push(make("h3", "", title), list("entries", figures, entry));
  }
  fill(byId("whole-sheet"), parts);
}
