// Keeps the keyboard's place when the element that has it is drawn again, hidden or removed.

const WATCHED = { childList: true, attributeFilter: ["hidden", "disabled", "inert"] };

// The focused element and its ancestors. Only these are observed, so a long page costs nothing.
let path = [];
const changes = new MutationObserver(recover);

export function keepFocus() {
  const { classList } = document.documentElement;
  const follow = () => remember(document.activeElement);
  window.addEventListener("focusin", follow);
  window.addEventListener("keydown", () => (classList.add("keyboard"), follow()), true);
  window.addEventListener("pointerdown", () => (classList.remove("keyboard"), remember()), true);
}

function remember(element) {
  changes.disconnect();
  path = [];
  for (let at = element; at; at = at.parentElement) path.push(at);
  if (element === document.body) path = [];
  for (const each of path) changes.observe(each, WATCHED);
}

const usable = (element) =>
  element?.offsetHeight > 0 && !element.disabled && !element.closest("[inert]");

function recover(records) {
  const [lost, ...ancestors] = path;
  if (lost === document.activeElement && usable(lost)) return;
  const around = ancestors.map((each) =>
    each.matches("details") ? each.firstElementChild : each.hasAttribute("tabindex") && each,
  );
  // Never a neighbouring button, which a second Enter would press.
  [lost, successor(lost, records), ...around, document.querySelector(".scroller")]
    .find(usable)
    ?.focus({ preventScroll: true });
}

/** What the same change drew in an element's place. */
function successor(lost, records) {
  const kind = lost.localName;
  const drawn = records
    .flatMap(({ addedNodes }) => [...addedNodes])
    .flatMap((node) => [node, ...(node.querySelectorAll?.(kind) ?? [])])
    .filter((node) => node.localName === kind && node.isConnected && node.tabIndex >= 0);
  if (kind === "a") return drawn.find(({ href }) => href === lost.href);
  const same = drawn.find(
    ({ textContent, ariaLabel }) =>
      textContent === lost.textContent && ariaLabel === lost.ariaLabel,
  );
  // A block of code or a table grows while its reply streams.
  return same ?? (["pre", "table"].includes(kind) && drawn[0]);
}

const sizes = new ResizeObserver((resized) => {
  const scrolls = resized.map(({ target }) => target.scrollHeight > target.clientHeight + 1);
  for (const [at, { target }] of resized.entries()) {
    if (scrolls[at]) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
    if (!target.isConnected) sizes.unobserve(target);
  }
});

/** Makes an element a stop for the Tab key whenever it is too tall to be seen whole. */
export function reachable(element) {
  sizes.observe(element);
  return element;
}
