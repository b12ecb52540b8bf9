// What Python's strings and patterns have built in.

/** For a pattern with the y flag, a match at `at`; with the g flag, the first from there on. */
export function matchAt(pattern, text, at) {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function either(flags, ...patterns) {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), flags);
}

export function stripStart(text, characters = " \t") {
  let start = 0;
  while (start < text.length && characters.includes(text[start])) start++;
  return text.slice(start);
}

export function stripEnd(text, characters = " \t") {
  let end = text.length;
  while (end && characters.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

export const strip = (text, characters) => stripStart(stripEnd(text, characters), characters);
