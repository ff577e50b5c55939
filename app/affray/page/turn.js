// The banner, which says whose turn it is and what is wanted of this player.

import { byId, overflows, say, shrinkUntil } from "./parts.js";

const BETWEEN_FIGHTS = { waiting: "Waiting for the game master", party: "Between fights" };

function whoIsNext(state, me) {
  if (!state.next) return "";
  const isMe = me && state.next === me.name;
  if (state.phase === "declare") return isMe ? "You declare next" : `Next to declare: ${state.next}`;
  return isMe ? "You are next" : `Next: ${state.next}`;
}

function myTurn(state, me) {
  if (state.phase === "declare") {
    const hint = me.standing ? `As it stands, you will ${me.standing}` : "Say what you will do this round";
    return ["Declare your action", hint];
  }
  if (me.rollDue) return ["Your turn", `You are ${me.turnLostTo}, and roll your ${me.rollDue}`];
  if (me.turnLostTo) return ["Your turn", `You are ${me.turnLostTo}, and cannot act`];
  return ["Your turn", me.declared ? `You ${me.declared}` : whoIsNext(state, me)];
}

function anothersTurn(state) {
  if (state.phase === "declare") return state.active ? `${state.active} declares` : "The foes declare";
  if (state.phase === "initiative") return "Initiative";
  const member = state.party.find((one) => one.name === state.active);
  if (member && member.turnLostTo) return `${member.name} is ${member.turnLostTo}`;
  return state.active ? `${state.active} acts` : `Round ${state.round}`;
}

// Return the headline, the line under it, and whether anything is wanted of this player.
function wordsFor(state, me) {
  const { asked } = state;
  if (asked && me && asked.name === me.name) return [`Roll ${asked.dice}`, asked.purpose, true];
  const rolling = asked ? `${asked.name} rolls ${asked.dice} ${asked.purpose.split(": ")[0]}` : "";
  if (state.stage !== "fight") return [state.result || BETWEEN_FIGHTS[state.stage], rolling, false];
  if (me && state.active === me.name && !asked) return [...myTurn(state, me), true];
  return [anothersTurn(state), rolling || whoIsNext(state, me), false];
}

function show(headline, detail, mood) {
  const banner = byId("turn");
  const hasBeenTouched = navigator.userActivation && navigator.userActivation.hasBeenActive;
  if (mood === "mine" && banner.className !== mood && hasBeenTouched && navigator.vibrate) {
    navigator.vibrate(200);
  }
  banner.className = mood;
  say("now", headline);
  say("wanted", detail);
  for (const line of [byId("now"), byId("wanted")]) {
    if (document.body.classList.contains("board")) line.style.fontSize = "";
    else shrinkUntil(line, () => !overflows(line));
  }
}

// `trouble` is a headline and a line under it, or null. It takes the place of the turn.
export function drawTurn(state, me, trouble) {
  say("title", state ? state.title : "Affray");
  say("round", state && state.round ? `Round ${state.round}` : "");
  document.title = byId("title").textContent;
  if (trouble) {
    show(...trouble, "trouble");
    return;
  }
  const [headline, detail, isWanted] = wordsFor(state, me);
  show(headline, detail, isWanted ? "mine" : "");
  if (isWanted) document.title = headline;
}
