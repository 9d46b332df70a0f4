// What the library answers. src/ defines the same shapes in Rust. Offsets count UTF-16 units, as JavaScript does.

export type Range = { start: number; end: number };

/** What is said of one step, or of a line that can't be read. */
export type Remark = {
  rule: "proved" | "conditional" | "given" | "refuted" | "undecided" | "unreadable" | "wrong-laws" | "input";
  laws: string[];
  headline: string | null;
  lines: string[];
  fault: Range | null;
  replacement: string | null;
};

export type Row = {
  kind: "prose" | "declaration" | "first" | "continues";
  /** A blank line stands before it. */
  opens: boolean;
  /** Text and MathML, in which the library has escaped whatever the user typed. */
  html: string;
  /** MathML as wide as the step is to be indented. */
  indent: string | null;
  remarks: Remark[];
};

export type Sheet = { rows: Row[]; summary: string };

export type Derived = { error: string } | { rows: Row[]; drv: string; latex: string; shortfall: string | null };

export type Catalogue = { examples: { name: string; text: string }[]; laws: { name: string; title: string }[] };

export type Lesson = {
  name: string;
  title: string;
  sections: { heading: string; words: string; rows: Row[] }[];
};

export type Move = { step: string } | "hint" | "undo";

export type Exercise = {
  title: string;
  instruction: string;
  sign: string;
  rows: Row[];
  reply: Remark | null;
  formulas: string[];
  undoable: boolean;
  solved: boolean;
  last: boolean;
};

/** Each question, with its answer. */
export type Questions = {
  check: [{ text: string }, Sheet];
  derive: [{ expression: string; goal: string; unknowns: string; given: string; means: boolean }, Derived];
  catalogue: [null, Catalogue];
  lesson: [{ name: string }, Lesson];
  practice: [{ seed: number; law: string; passed: number; moves: Move[] }, Exercise | null];
};
