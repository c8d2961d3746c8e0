// The state of the review: what is listed, which aspect is active, and what can be done to it.

const PAGE_SIZE = 40;

const hasCauses = (item) => Object.keys(item.causes).length > 0;
const isFlagged = (aspect) => hasCauses(aspect) || hasCauses(aspect.card);
const isOpen = (aspect) => isFlagged(aspect) && !decisionOf(aspect) && !aspect.wasReviewed;

for (const card of content.cards) {
  card.aspects.forEach((aspect, number) => Object.assign(aspect, { card, number }));
  for (const aspect of card.aspects) aspect.candidates ??= [];
  card.explicit = card.aspects.filter((aspect) => !aspect.isImplicit);
}
const allAspects = content.cards.flatMap((card) => card.explicit);
const flaggedAspects = allAspects.filter(isFlagged);

const VIEWS = {
  flagged: (card) => hasCauses(card) || card.aspects.some(hasCauses),
  open: (card) => card.explicit.some(isOpen),
  reviewed: (card) => card.explicit.some((aspect) => decisionOf(aspect) || aspect.wasReviewed),
  all: () => true,
};
const filter = {
  view: content.cards.some(VIEWS.flagged) ? "flagged" : "all",
  cause: null,
  bin: null,
  search: "",
  order: "worst",
};
const cursor = { aspect: null, isChoosing: false, draft: null };
const undoStack = [];
let listed = [];
let pageNumber = 0;

function haystack(card) {
  const words = card.aspects.map((aspect) => [aspect.target, aspect.sourceTarget, aspect.labels]);
  return (card.haystack ??= searchable([card.id, card.text, card.source, ...words.flat(3)].join("\n")));
}

function isListed(card, search) {
  const { view, cause, bin } = filter;
  return (
    VIEWS[view](card) &&
    (cause === null || [card, ...card.aspects].some((item) => cause in item.causes)) &&
    (bin === null || card.aspects.some((a) => isCharted(a) && binOf(a.confidence) === Number(bin))) &&
    (!search || haystack(card).includes(search))
  );
}

// The list changes only with the filter, so a sentence does not vanish as it is decided.
function refilter(changes) {
  Object.assign(filter, changes);
  const search = searchable(filter.search.trim());
  listed = content.cards.filter((card) => isListed(card, search));
  if (filter.order === "file") listed.sort((one, other) => one.index - other.index);
  for (const [id, value] of [["views", filter.view], ["causes", filter.cause], ["confidence", filter.bin]]) {
    for (const node of byId(id).querySelectorAll("button")) node.ariaPressed = node.value === value;
  }
  byId("count").textContent = counted(listed.length, "sentence");
  const firstOpen = listed.findIndex((card) => card.explicit.some(isOpen));
  showPage(Math.floor(Math.max(firstOpen, 0) / PAGE_SIZE));
}

function showPage(number) {
  pageNumber = number;
  const pages = Math.ceil(listed.length / PAGE_SIZE);
  const cards = listed.slice(number * PAGE_SIZE, (number + 1) * PAGE_SIZE);
  const aspects = cards.flatMap((card) => card.explicit);
  Object.assign(cursor, { aspect: aspects.find(isOpen) ?? aspects[0], isChoosing: false, draft: null });
  const nodes = cards.map((card) => cardNode(card, cursor));
  byId("cards").replaceChildren(...(nodes.length ? nodes : [emptyList()]));
  byId("pages").hidden = pages < 2;
  byId("page-number").textContent = `Page ${number + 1} of ${pages}`;
  byId("previous").disabled = number === 0;
  byId("next").disabled = number >= pages - 1;
}

function emptyList() {
  const hint = filter.view === "all" ? "" : " Choose “All” to look through every sentence.";
  return element("p", { className: "empty" }, `No sentence matches.${hint}`);
}

function redraw(...cards) {
  for (const node of [...byId("cards").children]) {
    if (node.card && cards.includes(node.card)) node.replaceWith(cardNode(node.card, cursor));
  }
}

function activate(aspect, draft = null, isChoosing = Boolean(draft)) {
  const page = Math.floor(listed.indexOf(aspect.card) / PAGE_SIZE);
  if (page >= 0 && page !== pageNumber) showPage(page);
  const previous = cursor.aspect;
  Object.assign(cursor, { aspect, draft, isChoosing });
  redraw(previous?.card, aspect.card);
  document.querySelector(".aspect.active")?.focus({ preventScroll: true });
}

function revealActive() {
  const row = document.querySelector(".aspect.active");
  row?.closest(".card").scrollIntoView({ block: "nearest" });
  row?.scrollIntoView({ block: "nearest" });
}

function step(direction, isWanted = () => true) {
  const aspects = listed.flatMap((card) => card.explicit);
  if (direction < 0) aspects.reverse();
  activate(aspects.slice(aspects.indexOf(cursor.aspect) + 1).find(isWanted) ?? cursor.aspect);
}

function decide(choice) {
  const { aspect } = cursor;
  undoStack.push({ aspect, choice: decisionOf(aspect) });
  record(aspect, choice);
  showProgress();
  if (!choice) return activate(aspect);
  step(1, filter.view === "all" ? (next) => !decisionOf(next) : isOpen);
}

function useSpan(span) {
  decide({ action: sameSpan(span, cursor.aspect.span) ? "accept" : "select", span });
}

function undo() {
  const last = undoStack.pop();
  if (!last) return decisionOf(cursor.aspect) && commands.reopen();
  record(last.aspect, last.choice);
  showProgress();
  if (listed.includes(last.aspect.card)) activate(last.aspect);
}

// With no span to start from, the first key press takes the first word.
function changeDraft(change) {
  const { aspect } = cursor;
  const span = cursor.draft ?? currentSpan(aspect);
  activate(aspect, span ? change(aspect.card, span) : wordsOf(aspect.card)[0], true);
}

const commands = {
  next: () => step(1),
  previous: () => step(-1),
  accept() {
    const span = cursor.draft ?? currentSpan(cursor.aspect);
    if (span) useSpan(span);
    else toast("There is no span to accept. Select words, or mark it absent.");
  },
  candidate: (at) => cursor.aspect.candidates[at] && useSpan(cursor.aspect.candidates[at]),
  absent: () => decide({ action: "absent" }),
  reopen: () => decide(undefined),
  undo,
  choose: () => activate(cursor.aspect, null, true),
  cancel: () => activate(cursor.aspect),
  moveWord: (by) => changeDraft((card, span) => neighbouringWord(card, span, by)),
  addWord: (by) => changeDraft((card, span) => resized(span, wordsOf(card), by)),
  addLetter: (by) => changeDraft((card, span) => resized(span, lettersOf(card), by)),
};

function showProgress() {
  const total = flaggedAspects.length;
  const done = total - flaggedAspects.filter(isOpen).length;
  byId("progress-text").textContent = total
    ? `${done.toLocaleString("en")} of ${counted(total, "flagged span")} reviewed`
    : counted(decisions.size, "correction");
  byId("progress-bar").style.width = `${total ? (100 * done) / total : 100}%`;
  if (!canStore) notice("This browser will not keep your decisions. Save them before you leave.");
}

function notice(text) {
  if (![...byId("notices").children].some((node) => node.textContent === text)) {
    byId("notices").append(element("p", { className: "notice" }, text));
  }
}

function toast(...parts) {
  const node = byId("toast");
  node.replaceChildren(...parts);
  clearTimeout(node.timer);
  node.timer = setTimeout(() => node.replaceChildren(), parts.length > 1 ? 12000 : 3000);
}
