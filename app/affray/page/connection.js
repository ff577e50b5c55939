// Keeping in touch with Affray, and knowing when the page is out of touch.

const SILENCE_ALLOWED = 8000; // Two heartbeats missed.
const PAUSE_BEFORE_RETRY = 1000;

// Call `onState` with each state, `onSilence` when it may be out of date, and `onRefusal` when
// the address no longer works.
export function keepInTouch({ onState, onSilence, onRefusal }) {
  let stream = null;
  let timer = 0;

  function retryAfter(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      onSilence();
      connect();
    }, milliseconds);
  }

  function letGo() {
    clearTimeout(timer);
    if (stream) stream.close();
    stream = null;
  }

  // A stream's error does not say what the server answered, so it is asked again.
  function askWhy() {
    const asking = new XMLHttpRequest();
    asking.open("HEAD", "state.json");
    asking.timeout = SILENCE_ALLOWED;
    asking.onload = () => asking.status === 404 && onRefusal();
    asking.send();
  }

  function connect() {
    letGo();
    // A browser allows six connections to one server, and a tab out of sight needs none of them.
    if (document.hidden) return;
    retryAfter(SILENCE_ALLOWED);
    stream = new EventSource("events");
    stream.addEventListener("heartbeat", () => retryAfter(SILENCE_ALLOWED));
    stream.onmessage = ({ data }) => {
      retryAfter(SILENCE_ALLOWED);
      onState(JSON.parse(data));
    };
    stream.onerror = () => {
      letGo();
      retryAfter(PAUSE_BEFORE_RETRY);
      askWhy();
    };
  }

  document.addEventListener("visibilitychange", () => {
    if (document.hidden) onSilence();
    connect();
  });
  window.addEventListener("online", connect);
  connect();
}
