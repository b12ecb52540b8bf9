// The page's words. The English text is the key, and each {} takes the next value.

import { chinese } from "./chinese.js";

const preferred = navigator.language.startsWith("zh") ? "zh-CN" : "en";

export const language = () => localStorage.getItem("callwright.language") ?? preferred;

export function t(text, ...values) {
  const translated = document.documentElement.lang === "zh-CN" && Object.hasOwn(chinese, text);
  const template = translated ? chinese[text] : text;
  return template.replaceAll("{}", () => values.shift());
}

/** Chinese puts no space between them. */
export const sentences = (...texts) =>
  texts.filter(Boolean).join(document.documentElement.lang === "zh-CN" ? "" : " ");
