// Scrolls one side up or down, and never sideways, so that the columns in view stay in view.

// Brings a row out from under what is pinned above it. `where` is "nearest", or "centre" if it was out of view.
export function reveal(scroller, tr, where = "nearest") {
  const view = scroller.getBoundingClientRect();
  const box = tr.getBoundingClientRect();
  const top = view.top + coveredHeight(tr);
  const bottom = view.top + scroller.clientHeight;
  if (tr.matches(".pinned")) {
    // It is always in view, but its neighbours should be too.
    const next = tr.nextSibling;
    if (next) reveal(scroller, next, where);
  } else if (box.top >= top && box.bottom <= bottom) {
    return;
  } else if (where === "centre") {
    scroller.scrollTop += (box.top + box.bottom - top - bottom) / 2;
  } else {
    scroller.scrollTop += box.top < top ? box.top - top : Math.min(box.bottom - bottom, box.top - top);
  }
}

// How much of the top of the view is taken by the header that stands over this row.
function coveredHeight(tr) {
  let above = tr.previousSibling;
  while (above && !above.matches(".pinned")) above = above.previousSibling;
  const cell = (above ?? tr.closest("table").tHead.rows[0]).cells[0];
  return (parseFloat(getComputedStyle(cell).top) || 0) + cell.offsetHeight;
}

// Redraws, and leaves the first row that was in view where it was. `keyOf` knows a row again afterwards.
export function keepingPlace(scroller, rowsOf, keyOf, redraw) {
  const { top } = scroller.getBoundingClientRect();
  const kept = rowsOf().find((tr) => !tr.matches(".pinned") && tr.getBoundingClientRect().top >= top);
  const [key, before] = kept ? [keyOf(kept), kept.getBoundingClientRect().top] : [];
  const { scrollTop, scrollLeft } = scroller;
  redraw();
  scroller.scrollTo(scrollLeft, scrollTop);
  const again = kept && rowsOf().find((tr) => keyOf(tr) === key);
  if (again && scrollTop > 0) scroller.scrollTop += again.getBoundingClientRect().top - before;
}
