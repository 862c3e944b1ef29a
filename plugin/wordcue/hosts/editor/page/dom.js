// Finding and making elements. Text only ever goes in as text.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`The page lacks #${id}`);
  return /** @type {T} */ (element);
}

export const input = (/** @type {string} */ id) => byId(id, HTMLInputElement);
export const menu = (/** @type {string} */ id) => byId(id, HTMLSelectElement);
export const dialog = (/** @type {string} */ id) => byId(id, HTMLDialogElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {[string, string][]} pairs each a value and its title */
export const options = (pairs) => pairs.map(([value, title]) => new Option(title, value));

/** Leaves the same text alone, or a screen reader would say it again. @param {HTMLElement} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {HTMLProgressElement} bar @param {number | null} share null where it isn't known */
export function setProgress(bar, share) {
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
}

/** @param {number} count @param {string} one @param {string} [many] */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** As 1:02:03.400, or 2:03.400 within the first hour. @param {number} ms @param {number} [decimals] */
export function clock(ms, decimals = 3) {
  const whole = Math.max(Math.round(ms), 0);
  const [hours, minutes] = [Math.floor(whole / 3_600_000), Math.floor(whole / 60_000) % 60];
  const two = (/** @type {number} */ value) => String(value).padStart(2, "0");
  const fraction = decimals
    ? `.${String(whole % 1000)
        .padStart(3, "0")
        .slice(0, decimals)}`
    : "";
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(Math.floor(whole / 1000) % 60)}${fraction}`;
}

/** Milliseconds, or null for text that is no time. @param {string} text */
export function parseClock(text) {
  const plain = text.normalize("NFKC").trim().replace(",", ".");
  if (!/^(\d+:){0,2}\d+(\.\d*)?$/.test(plain)) return null;
  return Math.round(1000 * plain.split(":").reduce((total, part) => total * 60 + Number(part), 0));
}

/** The first index at which `isPast` holds, where it holds from some index on. @param {number} count @param {(index: number) => boolean} isPast */
export function bisect(count, isPast) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
