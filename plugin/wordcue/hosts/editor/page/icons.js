// Line drawings on a grid of 16.

/** @type {Record<string, string>} */
const PATHS = {
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  redo: "m10.5 3 3 3-3 3m3-3h-7a3.5 3.5 0 0 0 0 7H9",
  find: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0ZM10.4 10.4 14 14",
  speakers: "M10.5 5a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0ZM3 14a5 4 0 0 1 10 0",
  help: "M1.5 4h13v8.5h-13ZM4.5 7h0m2.3 0h0m2.4 0h0m2.3 0h0M5.5 10h5",
  play: "M4.5 2.5v11L13 8Z",
  pause: "M5 3v10m6-10v10",
  playCue: "M2 3v10M14 3v10M6 5v6l5-3Z",
  split: "M8 1.5v13M5 4.5H1.5v7H5m6-7h3.5v7H11",
  merge: "M1 8h5M4 5.5 6.5 8 4 10.5M15 8h-5m2-2.5L9.5 8l2.5 2.5",
  insert: "M8 3v10M3 8h10",
  delete: "M2.5 4.5h11M6 4.5V2.5h4v2M4 4.5l.6 9h6.8l.6-9",
  moveBack: "M3 2h10M8 14V5.5m-3 3 3-3 3 3",
  moveOn: "M3 14h10M8 2v8.5m-3-3 3 3 3-3",
  italic: "M7 3h5M4 13h5m.5-10-3 10",
  emphasis: "m8 2 1.8 4 4.2.4-3.2 2.9 1 4.2L8 11.3l-3.8 2.2 1-4.2L2 6.4 6.2 6Z",
  confirm: "m3 8.5 3.5 3.5L13 4.5",
  up: "m4 10 4-4 4 4",
  down: "m4 6 4 4 4-4",
  close: "m4 4 8 8m0-8-8 8",
  fix: "m2.5 13.5 7-7M11.5 1.5v4m-2-2h4M13 8.5v2m-1-1h2M5.5 2.5v2m-1-1h2",
  markIn: "M8 2.5H4.5v11H8M9 8h3.5",
  markOut: "M8 2.5h3.5v11H8M7 8H3.5",
  zoomIn: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0ZM10.4 10.4 14 14M5 7h4M7 5v4",
  zoomOut: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0ZM10.4 10.4 14 14M5 7h4",
  folder: "M1.5 3.5H6l1.5 2h7V13h-13Z",
  media: "M1.5 3h13v10h-13Zm5 3v4L10 8Z",
  subtitles: "M1.5 3h13v10h-13ZM4 8h3m2 0h3M4 10.5h6",
};
const SVG = "http://www.w3.org/2000/svg";

/** @param {string} name */
export function icon(name) {
  const [picture, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  picture.setAttribute("viewBox", "0 0 16 16");
  picture.ariaHidden = "true";
  path.setAttribute("d", PATHS[name] ?? "");
  picture.append(path);
  return picture;
}
