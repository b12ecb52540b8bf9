// What the serving program chose for the chat: a placeholder, suggestions, names and avatars.
import { getFile } from "./api.js";
import { button, h, icon, report } from "./dom.js";
import { Worded } from "./problems.js";
import { t } from "./words.js";

export let appearance;
// Each speaker's picture is fetched once.
const pictures = new Map();

export function setAppearance(given) {
  appearance = given;
  pictures.clear();
}

/** Buttons that call `choose(text, files)`. */
export function suggestions(choose) {
  const fetchAll = (files) => Promise.all(files.map((index) => getFile("asset", { index })));
  const one = ({ text, files }) =>
    button("", [files.length && icon("file"), h("span", text)], async () =>
      choose(text, await fetchAll(files)),
    );
  const offered = appearance.suggestions.map(one);
  return (
    offered.length && h(".suggestions", { role: "group", "aria-label": t("Suggestions") }, offered)
  );
}

/** The line over what "user" or "agent" says, or nothing if the program set no name or picture. */
export function speaker(who, agentName) {
  if (!(who in appearance.avatars) && !(who === "user" && appearance.user_name)) return null;
  return speakerLine(who, who === "user" ? appearance.user_name : agentName);
}

export function speakerLine(who, text) {
  const index = appearance.avatars[who];
  const line = h(`.speaker.${who}`, h("span", text));
  if (index !== undefined) {
    if (!pictures.has(who)) pictures.set(who, picture(index).catch(report));
    pictures.get(who).then((src) => src && line.prepend(h("img", { src, alt: "" })));
  }
  return line;
}

async function picture(index) {
  const file = await getFile("asset", { index });
  try {
    await createImageBitmap(file);
  } catch {
    throw new Worded(t("{} cannot be shown. Use a PNG or a JPEG.", file.name));
  }
  return URL.createObjectURL(file);
}
