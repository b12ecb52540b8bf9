// Messages that a person must not miss. They stay, also across a reload, until they are closed.

import { fill, h, iconButton } from "./dom.js";
import { t } from "./words.js";

const element = h(".alerts");
let key;

const stored = () => JSON.parse(sessionStorage.getItem(key)) ?? [];

export function alertsOf(owner) {
  key = `callwright.alerts ${JSON.stringify([location.pathname, owner])}`;
  return draw(stored());
}

export const keepInSight = (text) => draw([...new Set([...stored(), text])]);

function draw(texts) {
  if (texts.length) sessionStorage.setItem(key, JSON.stringify(texts));
  else sessionStorage.removeItem(key);
  const one = (text) => {
    const close = () => {
      // Not the next message's button, which a second Enter would press.
      document.querySelector(".scroller").focus({ preventScroll: true });
      draw(stored().filter((other) => other !== text));
    };
    const message = h("span", { role: "alert" }, text);
    return h(".notice.bad", message, iconButton("close", t("Close"), close));
  };
  return fill(element, texts.map(one));
}
