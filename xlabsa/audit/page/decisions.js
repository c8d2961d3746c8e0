// A decision is stored as the entries of the corrections file that it will become.

const storageKey = `xlabsa-review:${content.stamp.sha256}`;
const decisions = new Map();
let canStore = true;

const keyOf = (sentenceIndex, opinionIndex) => `${sentenceIndex}:${opinionIndex}`;

function decisionOf(aspect) {
  return decisions.get(keyOf(aspect.card.index, aspect.opinions[0]));
}

function currentSpan(aspect) {
  const decision = decisionOf(aspect);
  return (decision ? decision.span : aspect.span) ?? null;
}

function loadDecisions() {
  try {
    const stored = JSON.parse(localStorage.getItem(storageKey)) ?? [];
    decisions.clear();
    for (const entry of stored) decisions.set(keyOf(entry.sentence_index, entry.opinion_index), entry);
  } catch {
    canStore = false;
  }
}

// `choice` is {action, span}, or undefined to take the decision back.
function record(aspect, choice) {
  const { card } = aspect;
  for (const opinionIndex of aspect.opinions) {
    const key = keyOf(card.index, opinionIndex);
    if (!choice) {
      decisions.delete(key);
      continue;
    }
    decisions.set(key, {
      sentence_index: card.index,
      sentence_id: card.id,
      opinion_index: opinionIndex,
      action: choice.action,
      span: choice.span,
      target: choice.span && textAt(card, choice.span),
    });
  }
  try {
    localStorage.setItem(storageKey, JSON.stringify([...decisions.values()]));
  } catch {
    canStore = false;
  }
}

function downloadCorrections() {
  const corrections = [...decisions.values()].sort(
    (one, other) => one.sentence_index - other.sentence_index || one.opinion_index - other.opinion_index,
  );
  const file = new Blob([JSON.stringify({ ...content.stamp, corrections }, null, 1), "\n"], {
    type: "application/json",
  });
  element("a", { href: URL.createObjectURL(file), download: content.correctionsName }).click();
}
