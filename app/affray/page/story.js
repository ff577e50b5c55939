// The last thing that happened, and the story before it.

import { byId, fill, make, overflows, say, shrinkUntil } from "./parts.js";

// Show as many of a paragraph's last sentences as fit, and always the very last.
function showTheEnd(element, sentences, notice, fits) {
  const kept = sentences.slice();
  const show = () => fill(element, [notice && make("b", "notice warn", `${notice} `), kept.join(" ")]);
  show();
  while (kept.length > 1 && !fits()) {
    kept.shift();
    show();
  }
}

function drawAboveTheFold(sentences, notice) {
  const news = byId("latest");
  const above = byId("turn").offsetHeight + byId("card").offsetHeight;
  const fits = () => above + byId("news").offsetHeight <= document.documentElement.clientHeight;
  news.style.fontSize = "";
  showTheEnd(news, sentences.length ? sentences : ["Nothing has happened yet."], notice, fits);
  shrinkUntil(news, fits);
}

export function drawStory(state, isBoard) {
  const { latest, notice } = state;
  const parts = [];
  state.story.forEach(({ round, sentences }, place) => {
    if (!place || round !== state.story[place - 1].round) parts.push(make("h3", "", `Round ${round}`));
    parts.push(make("p", "", sentences.join(" ")));
  });
  fill(byId("story"), parts);
  byId("told").hidden = byId("news").hidden = !state.round;
  say("announcer", [notice, ...latest].join(" ").trim());

  if (!isBoard) {
    drawAboveTheFold(latest, notice);
  } else if (parts.length) {
    // The first paragraph is measured alone, since the older ones are meant to run off the end.
    fill(byId("story"), parts.slice(0, 2));
    const fits = () => !overflows(byId("story"));
    showTheEnd(parts[1], state.story[0].sentences, notice, fits);
    shrinkUntil(parts[1], fits); // Only a sentence that is longer than the whole column needs it.
    byId("story").append(...parts.slice(2));
  }
}
