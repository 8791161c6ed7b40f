"""The JavaScript that runs in a page on our behalf."""

# A page that shows "Loading" and waits a moment has not settled. Chains of timers, such as a clock's, do not count.
COUNT_TIMERS = """(() => {
  const [set, clear, pending] = [window.setTimeout, window.clearTimeout, new Set()];
  let depth = 0;
  window.setTimeout = (action, delay, ...rest) => {
    if (typeof action !== "function") return set(action, delay, ...rest);
    const level = depth + 1;
    const id = set(() => {
      pending.delete(id);
      depth = level;
      try { action.apply(window, rest); } finally { depth = 0; }
    }, delay);
    if (level <= 2 && !(delay > 3000)) pending.add(id);
    return id;
  };
  window.clearTimeout = id => { pending.delete(id); clear(id); };
  Object.defineProperty(window, Symbol.for("watcher.timers"), { get: () => pending.size });
})()"""

_SHOWN_CHILDREN = """const shown = node => {
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return slotted.length ? slotted : (node.shadowRoot ?? node).childNodes;
  };"""

# Gives the length of the text, a hash of it, and whether the page has more to do.
PROBE = (
    "() => {"
    + _SHOWN_CHILDREN
    + """
  let length = 0, hash = 0;
  const visit = node => {
    if (node.nodeType === Node.TEXT_NODE) {
      const text = node.data.trim();
      length += text.length;
      for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
    } else if (!["script", "style", "noscript"].includes(node.localName)) {
      for (const child of shown(node)) visit(child);
    }
  };
  if (document.body) visit(document.body);
  return [length, hash, window[Symbol.for("watcher.timers")] > 0 || document.readyState === "loading"];
}"""
)

# Gives the page's markup, with what web components show in place of what they hold. It is cut just past the limit.
SERIALIZE = (
    "limit => {"
    + _SHOWN_CHILDREN
    + """
  const inert = document.implementation.createHTMLDocument();
  const flatten = node => {
    const copy = inert.importNode(node, node.localName === "template");
    for (const child of shown(node)) copy.appendChild(flatten(child));
    return copy;
  };
  const hasShadows = [...document.querySelectorAll("*")].some(element => element.shadowRoot);
  const root = hasShadows ? flatten(document.documentElement) : document.documentElement;
  return ("<!doctype html>" + (root?.outerHTML ?? "")).slice(0, limit + 1);
}"""
)

STAY_IN_THIS_TAB = "element => element.closest('a, form')?.removeAttribute('target')"
SCROLL_TO_BOTTOM = "() => scrollTo({ top: document.scrollingElement.scrollHeight, behavior: 'instant' })"
