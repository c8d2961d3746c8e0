// Mouse and keyboard, and the start of the page.

const KEYS = {
  j: ["next"],
  ArrowDown: ["next"],
  k: ["previous"],
  ArrowUp: ["previous"],
  a: ["accept"],
  Enter: ["accept"],
  x: ["absent"],
  u: ["undo"],
  e: ["choose"],
  Escape: ["cancel"],
  ArrowLeft: ["moveWord", -1],
  ArrowRight: ["moveWord", 1],
  "Shift+ArrowLeft": ["addWord", -1],
  "Shift+ArrowRight": ["addWord", 1],
  "-": ["addLetter", -1],
  "+": ["addLetter", 1],
  "=": ["addLetter", 1],
  ...Object.fromEntries([1, 2, 3, 4, 5].map((digit) => [digit, ["candidate", digit - 1]])),
};

function save() {
  downloadCorrections();
  toast(`Saved ${counted(decisions.size, "correction")}. Merge them with`, element("code", {}, content.command));
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.target.matches("input, select")) {
    if (key === "Escape" || key === "Enter") event.target.blur();
    return;
  }
  if (key === "Enter" && event.target.matches("button")) return;
  const [command, argument] = (event.shiftKey && KEYS[`Shift+${key}`]) || KEYS[key] || [];
  // A key held a moment too long must not decide spans that nobody has seen.
  if (event.repeat && ["accept", "absent", "candidate"].includes(command)) return;
  if (key === "/") byId("search").select();
  else if (key === "s") save();
  else if (command && cursor.aspect) {
    commands[command](argument);
    revealActive();
  } else return;
  event.preventDefault();
}

function onClick(event) {
  const aspect = event.target.closest(".aspect, .source mark")?.aspect;
  if (!aspect || aspect.isImplicit) return;
  const pressed = event.target.closest("[data-command]");
  if (aspect !== cursor.aspect && (pressed || getSelection().isCollapsed)) activate(aspect);
  if (pressed) commands[pressed.dataset.command](Number(pressed.value));
}

function onMouseUp(event) {
  const selection = getSelection();
  const text = selection.anchorNode?.parentElement?.closest(".editable");
  if (event.button !== 0 || !text || !isPressInText) return;
  const { card } = text.closest(".card");
  const range = selection.getRangeAt(0);
  let span = [
    offsetIn(text, range.startContainer, range.startOffset),
    offsetIn(text, range.endContainer, range.endOffset),
  ];
  const isOwn = cursor.aspect?.card === card;
  const clicked = selection.isCollapsed && event.target.closest("mark")?.aspect;
  if (clicked && !(isOwn && cursor.isChoosing)) return activate(clicked);
  const aspect = isOwn ? cursor.aspect : (card.explicit.find(isOpen) ?? card.explicit[0]);
  if (!event.altKey || span[0] === span[1]) span = widenedToWords(card, span);
  if (!aspect || !span) return;
  if (event.shiftKey && isOwn && cursor.draft) {
    span = [Math.min(span[0], cursor.draft[0]), Math.max(span[1], cursor.draft[1])];
  }
  selection.removeAllRanges();
  activate(aspect, span);
}

function onChoice(id, choose) {
  byId(id).addEventListener("click", (event) => {
    const pressed = event.target.closest("button");
    if (!pressed) return;
    choose(pressed.value);
    // After a mouse click, Enter should accept a span and not press this button again.
    if (event.detail) pressed.blur();
  });
}

function turnPage(by) {
  showPage(pageNumber + by);
  document.activeElement.blur();
  byId("cards").firstChild.scrollIntoView();
}

function describeFile() {
  const total = (isError) =>
    Object.values(content.causes).reduce((sum, cause) => sum + (cause.isError === isError) * cause.count, 0);
  const facts = [[content.sentences, "sentence"], [content.opinions, "opinion"], [total(true), "error"], [total(false), "note"]];
  byId("facts").textContent = facts.map((fact) => counted(...fact)).join(" · ");
  byId("command").textContent = content.command;
  if (content.trace === "stale") {
    notice("The trace is stale: the file changed after it was projected. Sources and confidence are as they were then.");
  } else if (content.trace === "unreadable") {
    notice("The trace cannot be read, so sources and confidence are not shown.");
  }
  if (content.cards.length < content.sentences) {
    notice(`This page holds the worst ${counted(content.cards.length, "sentence")} of the file.`);
  }
}

let isPressInText = false;
document.addEventListener("mousedown", (event) => {
  isPressInText = Boolean(event.target.closest?.(".editable"));
});
document.addEventListener("mouseup", onMouseUp);
document.addEventListener("keydown", onKey);
byId("cards").addEventListener("click", onClick);
byId("search").addEventListener("input", (event) => refilter({ search: event.target.value }));
byId("order").addEventListener("change", (event) => {
  refilter({ order: event.target.value });
  event.target.blur();
});
byId("save").addEventListener("click", save);
byId("previous").addEventListener("click", () => turnPage(-1));
byId("next").addEventListener("click", () => turnPage(1));
onChoice("views", (view) => refilter({ view }));
onChoice("causes", (cause) => refilter({ cause: cause === filter.cause ? null : cause }));
onChoice("confidence", (bin) => refilter({ bin: bin === filter.bin ? null : bin, view: "all" }));

// Another tab on the same file shares the decisions, and must not overwrite them.
window.addEventListener("storage", (event) => {
  if (event.key !== storageKey) return;
  loadDecisions();
  redraw(...listed);
  showProgress();
});
window.addEventListener("beforeunload", (event) => {
  if (!canStore && decisions.size) event.preventDefault();
});

loadDecisions();
describeFile();
drawCauses();
drawConfidence(allAspects);
refilter({ search: byId("search").value, order: byId("order").value });
showProgress();
if (decisions.size) revealActive();
