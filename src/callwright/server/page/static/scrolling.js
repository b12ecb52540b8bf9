// Keeps the reader's place in a chat that grows at both ends.

export class Place {
  #scroller;
  #toEnd;
  #following = true;
  #anchor = null;
  #top = 0;

  constructor(scroller, content, toEnd) {
    this.#scroller = scroller;
    this.#toEnd = toEnd;
    scroller.onscroll = () => this.#scrolled();
    // Opening a card must not push it out of sight.
    content.addEventListener("click", ({ target }) => {
      if (target.closest("summary") && scroller.scrollHeight > scroller.clientHeight)
        this.#following = false;
    });
    // Not on "scroll", which the browser also sends when it moves the view itself.
    for (const input of ["wheel", "pointerdown", "keydown"])
      scroller.addEventListener(input, () => (this.#anchor = null), { passive: true });
    const observer = new ResizeObserver(() => this.#settle());
    observer.observe(content);
    observer.observe(scroller);
  }

  /** Follows new content, until the reader scrolls up. */
  toEnd() {
    this.#following = true;
    this.#anchor = null;
    this.#settle();
  }

  /** Keeps an element where it is while content comes in above it, until the reader does more. */
  hold(element) {
    this.#following = false;
    this.#top = this.#scroller.scrollTop;
    this.#anchor = { element, top: element.getBoundingClientRect().top };
  }

  get #distance() {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    return scrollHeight - scrollTop - clientHeight;
  }

  #settle() {
    const [scroller, anchor] = [this.#scroller, this.#anchor];
    if (this.#following) scroller.scrollTop = scroller.scrollHeight;
    else if (anchor) scroller.scrollTop += anchor.element.getBoundingClientRect().top - anchor.top;
    this.#top = scroller.scrollTop;
    this.#toEnd.hidden = this.#distance < 100;
  }

  #scrolled() {
    const top = this.#scroller.scrollTop;
    if (this.#distance < 8 && !this.#anchor) this.#following = true;
    else if (top < this.#top) this.#following = false;
    this.#top = top;
    this.#toEnd.hidden = this.#following || this.#distance < 100;
  }
}
