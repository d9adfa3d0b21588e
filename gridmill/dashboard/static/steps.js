// Steps through a puzzle's solve. The server draws each step, and never waits for the rater: it
// gives the latest step that it has, and is asked again until the solve has ended.

const AGAIN_MS = 400;
const LAST = 9999;
const [solve, previous, next, hardest, position, step] = [
  "solve", "previous", "next", "hardest", "position", "step",
].map((id) => document.getElementById(id));

let wanted = 0; // A step's number, or "hardest".
let known = { number: 0, count: 0, hardest: 0, ended: false };
let isAsking = false;
let timer;

function go(to) {
  wanted = to === "hardest" ? to : Math.max(1, known.ended ? Math.min(to, known.count) : to);
  ask();
}

function move(by) {
  go((wanted === "hardest" || wanted > known.count + 1 ? known.number : wanted) + by);
}

function target() {
  return wanted === "hardest" ? known.hardest || 1 : wanted;
}

async function ask() {
  if (isAsking) return;
  clearTimeout(timer);
  isAsking = true;
  const asked = target();
  const isShown = await fetch(solve.dataset.steps + asked).then(show).catch(() => false);
  isAsking = false;
  if (isShown && asked !== target()) ask();
  else if (!isShown || !known.ended) timer = setTimeout(ask, AGAIN_MS);
}

async function show(response) {
  if (!response.ok) return false;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("step");
  const { number, count, hardest, state } = fresh.dataset;
  if (fresh.innerHTML !== step.innerHTML) step.replaceChildren(...fresh.childNodes);
  known = { number: +number, count: +count, hardest: +hardest, ended: state === "ended" };
  if (known.ended && wanted > known.count) wanted = known.count || 1;
  previous.disabled = known.number <= 1;
  next.disabled = known.ended && known.number === known.count;
  position.disabled = !known.count;
  position.max = known.count;
  position.value = target();
  if (known.number > 1 || location.hash) history.replaceState(null, "", `#step-${known.number || target()}`);
  return true;
}

const KEYS = { ArrowLeft: () => move(-1), ArrowRight: () => move(1) };
addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  KEYS[event.key]();
  solve.scrollIntoView({ block: "nearest" });
});
previous.addEventListener("click", KEYS.ArrowLeft);
next.addEventListener("click", KEYS.ArrowRight);
hardest.addEventListener("click", () => go("hardest"));
position.addEventListener("input", () => go(position.valueAsNumber));

const linked = /^#step-(\d+)$/.exec(location.hash);
if (linked || "rated" in solve.dataset) go(linked ? Math.min(+linked[1], LAST) : 1);
