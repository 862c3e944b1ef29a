// Draws the lines that the server sends. All rules stay in Python, and words are only ever set as text.

/** @typedef {{text: string, joined: boolean, provisional: boolean, colour: string | null}} Word */

const LINE_HEIGHT = 1.15;
/** @type {Record<string, string>} */
const PLACES = { top: "flex-start", middle: "center", bottom: "flex-end" };
const captions = /** @type {HTMLElement} */ (document.getElementById("captions"));

/** @param {Record<string, any>} look */
function dress(look) {
  const ofLine = (/** @type {number} */ percent) => `${(percent * look.size_percent) / 100}vmin`;
  const properties = {
    "font-family": `look, "${look.font}", sans-serif`,
    "font-size": `${look.size_percent / LINE_HEIGHT}vmin`,
    "font-weight": String(look.weight),
    "font-style": look.italic && !look.slanted ? "italic" : "normal",
    "text-transform": look.capitals ? "uppercase" : "none",
    color: look.colour,
    "-webkit-text-stroke": `${ofLine(2 * look.outline_percent)} ${look.outline_colour}`,
    "text-shadow": `${ofLine(look.shadow_percent)} ${ofLine(look.shadow_percent)} #00000080`,
    "--panel": look.background_colour,
    "--corner": ofLine(look.corner_percent),
    "--highlight": look.highlight_colour,
    "--margin": `${look.margin_percent}%`,
    "--place": PLACES[look.position],
  };
  for (const [name, value] of Object.entries(properties)) captions.style.setProperty(name, value);
  captions.classList.toggle("karaoke", look.karaoke);
}

/** @param {Word[]} words */
function line(words) {
  const row = document.createElement("p");
  row.dir = "auto";
  for (const word of words) {
    const span = document.createElement("span");
    span.textContent = word.text;
    span.classList.toggle("provisional", word.provisional);
    span.style.color = word.colour ?? "";
    row.append(word.joined || !row.firstChild ? "" : " ", span);
  }
  return row;
}

const events = new EventSource("events");
events.onmessage = (/** @type {MessageEvent} */ event) => {
  const { look, lines } = JSON.parse(event.data);
  dress(look);
  captions.replaceChildren(...lines.map(line));
};
// The browser goes on trying, so the page comes back with the next run.
events.onerror = () => captions.replaceChildren();
