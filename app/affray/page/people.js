// The party's health, and the order of everyone in sight.

import { bar, byId, fill, make, marks, nameTag, outOf, overflows, say } from "./parts.js";

const FEWEST_ROWS = 4;
const MOST_IN_ONE_COLUMN = 9;
const ROWS_AT_FULL_SIZE = 6;
const A_CROWD = 12; // With more than this, like foes share a row and the fallen are only counted.

function placeOf(state, name) {
  return name === state.active ? "now" : name === state.next ? "next" : "";
}

function memberRow(state, member, choose) {
  const { conditions } = state.order.find((one) => one.health && one.name === member.name);
  const about = marks(member.state, [...member.besideHealth, ...conditions]);
  if (member.declared) about.append(about.firstChild ? " · " : "", `will ${member.declared}`);
  const parts = [nameTag(member.name), " ", outOf(member.health), bar(member.health), " ", about];
  const inside = make("span", "inside", ...parts); // In an older TV, a button cannot be a grid.
  const row = make(choose ? "button" : "div", `member ${placeOf(state, member.name)}`, inside);
  row.dataset.id = member.id;
  if (choose) row.onclick = () => choose(member);
  return make("li", "", row);
}

// With `choose`, each member is a button that calls it.
export function drawParty(state, choose) {
  const list = byId("party");
  const focused = document.activeElement && document.activeElement.dataset.id;
  fill(list, state.party.map((member) => memberRow(state, member, choose)));
  for (const button of list.querySelectorAll("button")) {
    if (button.dataset.id === focused) button.focus({ preventScroll: true });
  }
  // On the board, the size of the party alone decides the layout, so that play never moves it.
  const count = state.party.length;
  const columns = Math.max(1, Math.ceil(Math.sqrt(count / MOST_IN_ONE_COLUMN)));
  list.style.setProperty("--columns", columns);
  const rows = Math.max(FEWEST_ROWS, Math.ceil(count / columns));
  list.style.setProperty("--rows", rows);
  list.style.setProperty("--scale", Math.min(ROWS_AT_FULL_SIZE / rows, 1.25));
  const isBoard = document.body.classList.contains("board");
  say("party-title", choose && !isBoard ? "Tap your character" : "The party");
  byId("members").hidden = !count;
}

// Return a row for each combatant, but one for like foes who come between two notable rows.
function gathered(state, order) {
  const rows = [];
  let alike = new Map();
  for (const one of order) {
    const kind = one.name.replace(/ \d+$/, "");
    const first = alike.get(`${kind} ${one.state}`);
    const row = Object.assign({ count: 1 }, one);
    if (one.health || placeOf(state, one.name)) {
      alike = new Map();
      rows.push(row);
    } else if (first) {
      first.count += 1;
      first.name = `${kind} ×${first.count}`;
    } else {
      alike.set(`${kind} ${one.state}`, row);
      rows.push(row);
    }
  }
  return rows;
}

function orderRow(state, one) {
  const place = placeOf(state, one.name);
  const kind = `${place} ${one.health ? "ours" : ""} ${one.fallen ? "fallen" : ""}`;
  const row = make("li", kind, make("span", "place", place), " ", nameTag(one.name), " ", marks(one.state, []));
  if (place === "now") row.setAttribute("aria-current", "true");
  return row;
}

// Return the rows for which the board has room: whoever is up and next, and then those after them.
function thoseWhoFit(state, rows) {
  const list = byId("order");
  if (!overflows(list)) return rows;
  const room = Math.floor(list.clientHeight / list.firstChild.getBoundingClientRect().height);
  const first = Math.max(0, rows.findIndex((one) => one.name === state.active));
  const fromNow = [...rows.slice(first), ...rows.slice(0, first)];
  const marked = fromNow.filter((one) => placeOf(state, one.name));
  const others = fromNow.filter((one) => !marked.includes(one) && !one.fallen);
  const kept = new Set([...marked, ...others].slice(0, room));
  return fromNow.filter((one) => kept.has(one));
}

const headcount = (rows) => rows.reduce((sum, one) => sum + (one.count || 1), 0);

export function drawOrder(state) {
  const list = byId("order");
  const isCrowded = state.order.length > A_CROWD;
  const isListed = (one) => one.health || !one.fallen || placeOf(state, one.name);
  const rows = isCrowded ? gathered(state, state.order.filter(isListed)) : state.order;
  byId("everyone").hidden = !state.round;
  fill(list, rows.map((one) => orderRow(state, one)));
  const shown = thoseWhoFit(state, rows);
  if (shown !== rows) fill(list, shown.map((one) => orderRow(state, one)));

  const isFallen = (one) => one.fallen;
  const fallen = state.order.filter(isFallen).length - headcount(shown.filter(isFallen));
  const more = state.order.length - headcount(shown) - fallen;
  say("left-out", [more && `${more} more`, fallen && `${fallen} dead or fled`].filter(Boolean).join(" · "));
  say("order-title", state.stage === "over" ? "Who fought" : "Order");
}
