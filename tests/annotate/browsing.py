"""Driving the labelling page, and measuring what a person can see."""

import json

from tests.cli.running import call_cli

_CONTRAST = """() => {
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  let lowest = [21, ""];
  for (const each of document.body.querySelectorAll("*")) {
    const hasText = [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (!hasText || !each.checkVisibility() || each.closest(":disabled")) continue;
    const behind = [];
    for (let above = each; above; above = above.parentElement) {
      const style = getComputedStyle(above);
      if (style.opacity !== "1") return [0, each.outerHTML];
      behind.unshift(style.backgroundColor, ...(style.backgroundImage.match(/rgba?\\(.*?\\)/) ?? []));
    }
    const pair = [luminance(behind), luminance([...behind, getComputedStyle(each).color])];
    const ratio = Math.max(...pair) / Math.min(...pair);
    if (ratio < lowest[0]) lowest = [ratio, each.outerHTML];
  }
  return lowest;
}"""
_IS_ON_TOP = """(each) => {
  const box = each.getBoundingClientRect();
  const found = document.elementFromPoint(box.left + Math.min(box.width / 2, 20), box.top + box.height / 2);
  return box.height > 0 && each.contains(found);
}"""


def lowest_contrast(page):
    """By the formula of WCAG 2, with the element that has it."""
    return page.evaluate(_CONTRAST)


def is_seen(page, selector):
    """True if it is in the window, and nothing covers it."""
    return page.locator(selector).first.evaluate(_IS_ON_TOP)


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("main[aria-busy=false]")


def click(page, selector, **options):
    page.click(selector, **options)
    press(page)


def visit(page, url):
    page.goto(url)
    press(page)


def shown(page):
    return "".join(page.locator("#regions .badge").all_text_contents())


def saved(folder):
    file = folder / "corpus/labels.jsonl"
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def row(number):
    return f"#regions tr[data-row='{number}']"


def extracted(folder, source):
    result = call_cli("extract", source, "--labels", "corpus", "--format", "jsonl", cwd=folder)
    return json.loads(result.stdout)
