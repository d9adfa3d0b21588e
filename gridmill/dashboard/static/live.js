// Keeps a page up to date by fetching it again. The server renders and escapes everything.
"use strict";

const EVERY_MS = 1000;
const content = document.getElementById("content");
const pulse = document.getElementById("pulse");
let pressed = false;

function report(state) {
  if (pulse.textContent !== state) pulse.textContent = pulse.dataset.state = state;
}

// Only what differs is touched, so that links keep their focus and tables their scrolling.
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const alike = old.cloneNode().isEqualNode(fresh.cloneNode());
  if (alike && old.childNodes.length === fresh.childNodes.length) {
    [...fresh.childNodes].forEach((child, at) => update(old.childNodes[at], child));
  } else if (alike) {
    old.replaceChildren(...fresh.childNodes);
  } else {
    old.replaceWith(fresh);
  }
}

async function refresh() {
  const response = await fetch(location.href);
  if (response.status === 503) return report("waiting for the database");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("content");
  if (page.title !== document.title) return location.reload();
  if (!pressed) update(content, fresh);
  report(content.isConnected ? "live" : "");
}

async function follow() {
  while (content.isConnected) {
    await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
    if (!document.hidden) await refresh().catch(() => report("not connected"));
  }
}

// A link that is replaced between the press and the release of a button is not followed.
addEventListener("pointerdown", () => (pressed = true));
for (const name of ["pointerup", "pointercancel", "pointermove"]) {
  addEventListener(name, (event) => (pressed = event.buttons > 0));
}
if ("live" in content.dataset) {
  report("live");
  follow();
}
