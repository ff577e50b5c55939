// Draws the state that Affray pushes: as a board that never scrolls, or for one player's glance.

import { drawCard, drawSheet } from "./card.js";
import { keepInTouch } from "./connection.js";
import { byId } from "./parts.js";
import { drawOrder, drawParty } from "./people.js";
import { drawStory } from "./story.js";
import { drawTurn } from "./turn.js";

const WIDE_SCREEN = matchMedia("(min-width: 50rem) and (min-height: 30rem) and (orientation: landscape)");
const CONNECTING = ["Connecting…", ""];
const SILENT = ["Out of touch", "Reconnecting. What you see may be out of date."];
const REFUSED = ["This address has changed", "Ask for the new code."];
const STALE = ["Waiting for Affray", "What you see may be out of date."];

let state = null;
let trouble = CONNECTING;
let chosen = remembered();

// A browser may refuse to keep anything, and then a choice lasts until the page is loaded again.
function remembered() {
  try {
    return { id: localStorage.getItem("member"), name: localStorage.getItem("character") };
  } catch (refusal) {
    return {};
  }
}

function remember({ id, name }) {
  chosen = { id, name };
  try {
    localStorage.setItem("member", id);
    localStorage.setItem("character", name);
  } catch (refusal) {
    // See above.
  }
}

function choose(member) {
  remember(member);
  draw();
  window.scrollTo(0, 0);
}

// The id follows a character through a change of name, and the name into another party.
function findMe() {
  const party = state ? state.party : [];
  const me = party.find((one) => one.id === chosen.id) || party.find((one) => one.name === chosen.name);
  if (me) remember(me);
  return me;
}

function draw() {
  const me = findMe();
  const isBoard = WIDE_SCREEN.matches && !me;
  const warning = trouble || (state.stale ? STALE : null);
  document.body.classList.toggle("board", isBoard);
  document.body.classList.toggle("out-of-date", Boolean(warning));
  drawTurn(state, me, warning);
  byId("fight").hidden = !state;
  const shown = state || { order: [], party: [], story: [], latest: [] };
  drawCard(me);
  drawStory(shown, isBoard);
  drawParty(shown, me ? null : choose);
  drawOrder(shown);
  drawSheet(me);
}

byId("change").onclick = () => choose({ id: "", name: "" });
window.addEventListener("resize", draw);

keepInTouch({
  onState(news) {
    state = news;
    trouble = null;
    draw();
  },
  onSilence() {
    if (trouble !== REFUSED) trouble = SILENT;
    draw();
  },
  onRefusal() {
    state = null;
    trouble = REFUSED;
    draw();
  },
});
