"""Measures a table's page for anything that is covered, cut off, off the screen or too small to read."""

from tests.web.audit import on_every_screen

_FAULTS = """() => {
    const SLACK = 1, LEAST_TEXT = 8, LEAST_CARD = 18;
    const parts = [...document.querySelectorAll(`.room > .floor :is(.card, .held small, .plate, .who, .stack,
        .bounty, .remark, .wager, .marker, .pot, .gathered .chips, .lettering, .message, .mishap-slip),
        .bar :is(h1, .facts, button), .rail :is(button, .button, input, .hint, .holds, .podium)`)]
        .map((node) => ({ node, box: node.getBoundingClientRect() }))
        .filter(({ box }) => box.width > SLACK && box.height > SLACK);
    const name = ({ node }) => {
        const seat = node.closest(".seat")?.ariaLabel ?? "";
        return `${node.className || node.localName} ${seat} "${node.textContent.slice(0, 30)}"`;
    };
    const meet = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
    const within = (a, b) =>
        Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom) <= SLACK;
    const indexOf = (card) => [...card.querySelectorAll("text")]
        .map((text) => text.getBoundingClientRect())
        .find((box) => box.width);
    // A player's cards are fanned, each over the blank edge of the last.
    const isFanned = (under, over) =>
        [under, over].every(({ node }) => node.matches(".holding .card")) &&
        under.node.closest(".holding") === over.node.closest(".holding") &&
        (indexOf(under.node)?.right ?? under.box.left) <= over.box.left + SLACK;
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    const floor = document.querySelector(".room > .floor").getBoundingClientRect();

    const faults = parts.length ? [] : ["there is nothing to measure"];
    parts.forEach((part, place) => {
        const { node, box } = part;
        const style = getComputedStyle(node);
        const blame = (fault) => faults.push(`${name(part)} ${fault}`);
        for (const earlier of parts.slice(0, place)) {
            if (earlier.node.contains(node)) {
                if (!within(box, earlier.box)) blame(`spills out of ${name(earlier)}`);
            } else if (meet(box, earlier.box) && !isFanned(earlier, part)) blame(`is on ${name(earlier)}`);
        }
        if (!within(box, screen)) return blame("is off the screen");
        if (node.closest(".floor") && !within(box, floor)) blame("is off the floor");
        if (node.matches(".card")) {
            if (box.width < LEAST_CARD) blame("is too small");
        } else if (!node.matches("input")) {
            const isCut = node.scrollWidth > node.clientWidth + SLACK && style.textOverflow !== "ellipsis";
            if (isCut && style.display !== "inline") blame("overflows");
            if (parseFloat(style.fontSize) < LEAST_TEXT) blame("is too small");
        }
        if (node.matches(".card, .stack, button")) {
            const top = document.elementFromPoint(box.left + box.width / 4, box.top + box.height / 2);
            if (!node.contains(top) && !top.contains(node)) blame(`is under ${name({ node: top })}`);
        }
    });
    if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
    return faults;
}"""


def overlaps(page):
    return on_every_screen(page, _FAULTS)
