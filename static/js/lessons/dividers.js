// The movable edges between the workspace's panes. Each sets a percentage in a custom property, and remembers it.
import { attempt } from "../site/storage.js";

const STEPS = { ArrowLeft: -2, ArrowUp: -2, ArrowRight: 2, ArrowDown: 2, Home: -100, End: 100 };

/** `percentAt(pointerEvent)` says what value puts the divider under the pointer. */
export function makeMovable(divider, percentAt) {
  const name = divider.dataset.divider;
  const [least, most, initial] = [divider.ariaValueMin, divider.ariaValueMax, divider.ariaValueNow].map(Number);

  function show(percent) {
    divider.ariaValueNow = Math.round(10 * Math.min(Math.max(percent, least), most)) / 10;
    document.documentElement.style.setProperty(`--${name}`, `${divider.ariaValueNow}%`);
  }

  function move(percent) {
    show(percent);
    attempt(() => localStorage.setItem(name, divider.ariaValueNow));
  }

  divider.addEventListener("pointerdown", (event) => {
    // Or dragging would select the text on the way.
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", (event) => {
    if (divider.hasPointerCapture(event.pointerId)) move(percentAt(event));
  });
  divider.addEventListener("dblclick", () => move(initial));
  divider.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    move(Number(divider.ariaValueNow) + STEPS[event.key]);
  });
  show(Number(attempt(() => localStorage.getItem(name))) || initial);
}
