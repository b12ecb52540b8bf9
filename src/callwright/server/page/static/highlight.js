// Colours code. The libraries are loaded when they are first needed.

const MAX_LENGTH = 20_000;
const ALLOWED = { ALLOWED_TAGS: ["span"], ALLOWED_ATTR: ["class"], RETURN_DOM_FRAGMENT: true };

/** The text as a fragment of spans, or nothing if it is too long or its language is unknown. */
export async function highlighted(text, language) {
  if (!language || text.length > MAX_LENGTH) return;
  const [{ default: highlighter }, { default: DOMPurify }] = await Promise.all([
    import("./vendor/highlight.js/highlight.min.js"),
    import("./vendor/dompurify/purify.es.mjs"),
  ]);
  if (!highlighter.getLanguage(language)) return;
  return DOMPurify.sanitize(highlighter.highlight(text, { language }).value, ALLOWED);
}
