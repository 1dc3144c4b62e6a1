// Counts the ticks that the page has drawn, for watch_page.py.
window.drawn = 0;
new MutationObserver((changes) => {
  window.drawn += changes.filter(({ target, oldValue }) => target.dataset.tick !== oldValue).length;
}).observe(document, { subtree: true, attributeFilter: ["data-tick"], attributeOldValue: true });
