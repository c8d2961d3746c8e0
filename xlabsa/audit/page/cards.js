// Draws one sentence. `cursor` is the active aspect and the words being chosen for it.

const HUES = [215, 35, 160, 320, 265, 85, 190, 10];
const CONTEXT = 14;
const VERDICTS = { accept: "Accepted", select: "Changed", absent: "Absent" };

function tinted(node, aspect) {
  node.style.setProperty("--hue", HUES[aspect.number % HUES.length]);
  return node;
}

// Where spans overlap, the active one shows, and then the shorter.
function markedText(points, marks, cursor) {
  const owners = new Array(points.length).fill(null);
  const depth = ({ aspect, span }) => (aspect === cursor.aspect ? 0 : span[1] - span[0]);
  for (const mark of marks.sort((one, other) => depth(other) - depth(one))) {
    owners.fill(mark, mark.span[0], mark.span[1]);
  }
  const nodes = [];
  for (let start = 0, end = 1; start < points.length; end++) {
    if (end < points.length && owners[end] === owners[start]) continue;
    const text = points.slice(start, end).join("");
    const mark = owners[start];
    if (mark) {
      const className = mark.isDraft ? "draft" : mark.aspect === cursor.aspect ? "active" : "";
      nodes.push(tinted(element("mark", { className, aspect: mark.aspect }, text), mark.aspect));
    } else {
      nodes.push(text);
    }
    start = end;
  }
  return nodes;
}

function pane(title, className, nodes) {
  const text = element("p", { className: `text ${className}`, dir: "auto", translate: false }, nodes);
  return element("div", { className: "pane" }, title && element("h3", {}, title), text);
}

function panes(card, cursor) {
  const marks = (spanOf) =>
    card.aspects.map((aspect) => ({ aspect, ...spanOf(aspect) })).filter(({ span }) => span);
  const shown = marks((aspect) =>
    aspect === cursor.aspect && cursor.draft
      ? { span: cursor.draft, isDraft: true }
      : { span: currentSpan(aspect) },
  );
  const own = markedText(pointsOf(card), shown, cursor);
  if (!card.source) return [pane("", "editable", own)];
  const sources = marks((aspect) => ({ span: aspect.sourceSpan }));
  const source = markedText(Array.from(card.source), sources, cursor);
  return [pane("Source", "source", source), pane("Translation", "editable", own)];
}

function excerpt(card, span, className) {
  const size = pointsOf(card).length;
  const [start, end] = span.map((offset) => Math.min(Math.max(offset, 0), size));
  return element(
    "span",
    { className: "excerpt", dir: "auto", translate: false },
    start > CONTEXT && "…",
    textAt(card, [start - CONTEXT, start]),
    element("mark", { className }, textAt(card, [start, end])),
    textAt(card, [Math.max(start, end), Math.max(start, end) + CONTEXT]),
    end + CONTEXT < size && "…",
  );
}

function beforeAndAfter(aspect, span) {
  const side = (name, shown, className) =>
    element(
      "span",
      { className: name.toLowerCase() },
      element("small", {}, `${name} ${shown[0]}–${shown[1]}`),
      excerpt(aspect.card, shown, className),
    );
  const sides = [side("Before", aspect.stated, "wrong"), span && side("After", span, "")];
  return element("div", { className: "change" }, sides);
}

function button(command, label, properties = {}) {
  const node = element("button", { type: "button", ...properties }, label);
  node.dataset.command = command;
  return node;
}

function candidateButtons(aspect) {
  const buttons = aspect.candidates.map((span, at) =>
    button("candidate", [element("kbd", {}, `${at + 1}`), excerpt(aspect.card, span, "")], { value: at }),
  );
  return element("div", { className: "candidates" }, element("small", {}, "Perhaps"), buttons);
}

function badges(causes) {
  return Object.entries(causes).map(([cause, detail]) => {
    const { isError, meaning } = content.causes[cause];
    const className = `badge ${isError ? "error" : "note"}`;
    return element("span", { className, title: meaning }, cause, detail && element("i", {}, detail));
  });
}

function labels(aspect) {
  return aspect.labels.map(([category, polarity]) => {
    const known = ["positive", "negative"].includes(polarity) ? polarity : "";
    const words = [category, polarity && element("b", { className: known }, polarity)];
    return element("span", { className: "label" }, words);
  });
}

function wording(aspect, span) {
  if (aspect.isImplicit) return element("span", { className: "words none" }, "implicit");
  const now = span && textAt(aspect.card, span);
  const was = aspect.sourceTarget ?? (aspect.target === now ? null : aspect.target);
  return element(
    "span",
    { className: "words", translate: false },
    was && [element("bdi", { className: "was" }, was), element("span", { className: "arrow" }, "→")],
    now ? element("bdi", {}, now) : element("span", { className: "none" }, "no span"),
  );
}

function confidenceMeter({ confidence, span, stated }) {
  const bar = element("span", { className: confidence < content.reviewBelow ? "low" : "" });
  bar.style.width = `${100 * confidence}%`;
  const meter = element("span", { className: "meter" }, bar);
  const title = `Confidence that ${span || stated ? "the span is right" : "the translation lacks this aspect"}`;
  return element("span", { className: "confidence", title }, meter, confidence.toFixed(2));
}

function actions(aspect, cursor) {
  if (aspect === cursor.aspect && cursor.isChoosing) {
    const use = button("accept", "Use these words", { className: "primary", disabled: !cursor.draft });
    return [use, button("cancel", "Cancel")];
  }
  const decision = decisionOf(aspect);
  if (decision) {
    const verdict = element("span", { className: "verdict" }, VERDICTS[decision.action]);
    return [verdict, button("reopen", "Undo")];
  }
  return [
    button("accept", "Accept", { disabled: !aspect.span }),
    button("choose", "Select words"),
    button("absent", "Absent"),
  ];
}

function aspectRow(aspect, cursor) {
  const isActive = aspect === cursor.aspect;
  const span = (isActive && cursor.draft) || currentSpan(aspect);
  const row = element(
    "li",
    { className: "aspect", aspect, tabIndex: -1 },
    element(
      "div",
      { className: "summary" },
      wording(aspect, span),
      labels(aspect),
      badges(aspect.causes),
      aspect.wasReviewed && element("span", { className: "badge" }, "reviewed earlier"),
    ),
    aspect.confidence !== undefined && confidenceMeter(aspect),
    !aspect.isImplicit && element("div", { className: "actions" }, actions(aspect, cursor)),
    aspect.stated && beforeAndAfter(aspect, span),
    aspect.candidates.length > 0 && !decisionOf(aspect) && candidateButtons(aspect),
    isActive &&
      cursor.isChoosing &&
      element("p", { className: "hint" }, "Click or drag over words, or use the arrow keys. Alt-drag takes part of a word."),
  );
  row.classList.toggle("active", isActive);
  row.classList.toggle("implicit", Boolean(aspect.isImplicit));
  row.classList.toggle("decided", Boolean(decisionOf(aspect)));
  return tinted(row, aspect);
}

function cardNode(card, cursor) {
  const name = element("bdi", { className: "id" }, card.id ?? `sentence ${card.index + 1}`);
  return element(
    "article",
    { className: "card", card },
    element("header", {}, name, badges(card.causes)),
    element("div", { className: "panes" }, panes(card, cursor)),
    element("ul", {}, card.aspects.map((aspect) => aspectRow(aspect, cursor))),
  );
}
