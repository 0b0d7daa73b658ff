// The text between a walk's records, joined into runs.

/** Text is broken into runs of about this length, each of which is on screen or not. */
const maxRunLength = 1000;

/** What a walk has written so far, and the run of text that it has yet to end. */
class RunWriter {
  /** @param {WalkOptions} options */
  constructor({ budget, blind }) {
    this.blind = blind;
    this.budget = budget;
    this.cut = false;
    this.out = '';
    this.run = '';
    this.runShows = false;
    this.runKeepsLines = false;
    this.range = document.createRange();
  }

  /**
   * @param {TextFacts} facts
   * @param {WalkLevel} level
   */
  addText({ node, text, blank, unbroken }, level) {
    if (blank && !this.run) return;
    if (unbroken !== null) {
      if ((level.keepsLines ??= level.style.whiteSpaceCollapse !== 'collapse')) this.runKeepsLines = true;
      else text = unbroken;
    }
    if (blank) return void (this.run += text);
    if ((level.secret ??= showsSecretText(level.element, level.style))) return this.addPiece(node, 0, text.length, ` ${secretMask} `, level);
    if (text.length <= maxRunLength) return this.addPiece(node, 0, text.length, text, level);
    // A secret must not be split, or it would not be recognised.
    const clean = scrub(text);
    for (let from = 0, to; from < clean.length; from = to) {
      const keepsLines = this.runKeepsLines, ahead = clean.slice(from + maxRunLength, from + 2 * maxRunLength);
      const gap = keepsLines && ahead.includes('\n') ? ahead.indexOf('\n') : ahead.search(/[.!?]\s|。/) + 1 || ahead.search(/\s/);
      to = gap >= 0 ? from + maxRunLength + gap : from + maxRunLength + ahead.length;
      if (/[\udc00-\udfff]/.test(clean[to] ?? '')) to++;
      this.addPiece(node, Math.min(from, text.length), Math.min(to, text.length), clean.slice(from, to), level);
      this.runKeepsLines = keepsLines;
    }
  }

  /**
   * @param {Text} node
   * @param {number} from
   * @param {number} to
   * @param {string} text what is shown for that part of the node
   * @param {WalkLevel} level
   */
  addPiece(node, from, to, text, level) {
    if (this.blind && this.budget > 0) this.runShows = !level.faded;
    else if (!this.runShows && level.sight < 0) {
      this.range.selectNodeContents(node); // moving one end alone would search the node's siblings for the other
      this.range.setStart(node, from);
      this.range.setEnd(node, to);
      this.runShows = boxMeets(this.range.getBoundingClientRect(), level.clip);
    }
    this.runShows ||= level.sight > 0;
    this.run += text;
    if (this.run.length > maxRunLength && (to < node.length || /\s$/.test(text))) this.endRun();
  }

  endRun() {
    if (!this.run) return null;
    const text = this.runKeepsLines ? this.run.trim() : squeeze(this.run).trim();
    if (text) {
      if (this.runShows || this.budget > 0 || text.length < maxRunLength) this.out += `\n${this.runShows ? 'T' : 't'}${recordField(scrub(text))}`;
      else {
        this.out += '\n~';
        this.cut = true;
      }
      this.budget -= 1 + (text.length >> 8);
    }
    this.run = '';
    this.runShows = this.runKeepsLines = false;
    return null;
  }
}
