// The two small charts. Each bar is a button that filters the list.

const BINS = 10;

const binOf = (confidence) => Math.min(Math.floor(confidence * BINS), BINS - 1);
const isCharted = (aspect) => aspect.span && aspect.confidence !== undefined;

function bar(className, dimension, share) {
  const fill = element("span", { className });
  fill.style[dimension] = share ? `max(${100 * share}%, 3px)` : "0";
  return element("span", { className: "track" }, fill);
}

function drawCauses() {
  const causes = Object.entries(content.causes).filter(([cause]) => cause !== "stale-trace");
  causes.sort(([, one], [, other]) => other.isError - one.isError || other.count - one.count);
  const most = Math.max(...causes.map(([, { count }]) => count));
  const rows = causes.map(([cause, { count, isError, meaning }]) =>
    element(
      "button",
      { type: "button", value: cause, title: meaning },
      element("span", {}, cause),
      bar(isError ? "error" : "note", "width", count / most),
      element("b", {}, count.toLocaleString("en")),
      element("i", {}, meaning),
    ),
  );
  byId("causes").append(...(rows.length ? rows : [element("p", { className: "none" }, "Nothing found.")]));
}

function drawConfidence(aspects) {
  const counts = new Array(BINS).fill(0);
  for (const aspect of aspects) if (isCharted(aspect)) counts[binOf(aspect.confidence)]++;
  const most = Math.max(...counts);
  byId("confidence-panel").hidden = !most;
  counts.forEach((count, bin) => {
    const title = `${counted(count, "span")} from ${bin / BINS} to ${(bin + 1) / BINS}`;
    const column = bar(bin / BINS < content.reviewBelow ? "note" : "sure", "height", count / most);
    column.firstChild.append(element("b", {}, count > 0 && count.toLocaleString("en")));
    const properties = { type: "button", value: bin, title, ariaLabel: title, disabled: !count };
    byId("confidence").append(element("button", properties, column));
  });
}
