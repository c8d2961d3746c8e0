// Spans are [start, end] in code points, as in the data. JavaScript's strings count UTF-16 units,
// so every text is handled as an array of code points.

const content = JSON.parse(document.getElementById("content").textContent);

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const sameSpan = (one, other) => Boolean(one && other) && one[0] === other[0] && one[1] === other[1];
const lengthOf = (text) => Array.from(text).length;

// Strings among the children become text nodes: nothing here is ever parsed as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}

function pointsOf(card) {
  return (card.points ??= Array.from(card.text));
}

function textAt(card, [start, end]) {
  return pointsOf(card).slice(Math.max(start, 0), Math.max(end, 0)).join("");
}

function segments(text, granularity) {
  let start = 0;
  return Array.from(new Intl.Segmenter(undefined, { granularity }).segment(text), ({ segment }) => {
    const span = [start, start + lengthOf(segment)];
    start = span[1];
    return { segment, span };
  });
}

// Browsers keep "l'audio", "Mizu'nun" and "buono.Il" whole, but an aspect is often one part.
function wordsOf(card) {
  return (card.words ??= segments(card.text, "word").flatMap(({ segment, span }) => {
    let start = span[0];
    return segment.split(/(['’]|(?<!\d)[.:])/).flatMap((part) => {
      const word = [start, (start += lengthOf(part))];
      return /[\p{L}\p{N}\p{S}]/u.test(part) ? [word] : [];
    });
  }));
}

function widenedToWords(card, [start, end]) {
  const touched = wordsOf(card).filter((word) =>
    start === end ? word[0] <= start && start <= word[1] : word[0] < end && start < word[1],
  );
  if (!touched.length) return null;
  return start === end ? touched.at(-1) : [touched[0][0], touched.at(-1)[1]];
}

function neighbouringWord(card, [start, end], step) {
  const words = wordsOf(card);
  const word = step > 0 ? words.find((w) => w[0] > start) : words.findLast((w) => w[0] < start);
  return word ?? [start, end];
}

// `pieces` are the spans at whose ends the span may end: words, or whole letters.
function resized([start, end], pieces, step) {
  const piece = step > 0 ? pieces.find((p) => p[1] > end) : pieces.findLast((p) => p[1] < end);
  return piece && piece[1] > start ? [start, piece[1]] : [start, end];
}

function lettersOf(card) {
  return (card.letters ??= segments(card.text, "grapheme").map(({ span }) => span));
}

// Where a point of the browser's selection lies in the text that `container` shows.
function offsetIn(container, node, offset) {
  const before = new Range();
  before.selectNodeContents(container);
  const side = before.comparePoint(node, offset);
  if (side < 0) return 0;
  if (side === 0) before.setEnd(node, offset);
  return lengthOf(before.toString());
}

function searchable(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i");
}
