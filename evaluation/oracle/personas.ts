export const PERSONA_NAMES = ['cooperative', 'neutral', 'terse', 'impatient'] as const;

export type PersonaName = (typeof PERSONA_NAMES)[number];

/**
 * A manner of answering. No phrase says yes or no, or anything else about the feature: only the quoted
 * facts do, so a persona cannot say what is false.
 */
export interface Persona {
  /** The most facts in one answer, after so many questions. */
  disclosure(asked: number): number;
  /** Comes before facts that match well. */
  sure: string;
  /** Comes before facts that may miss the point, and says so. */
  unsure: string;
  /** Comes before facts that lack what the question took for granted. */
  correct(assumed: string): string;
  /** For a question that leads to facts which were told before. Its words may be new. */
  repeated: string;
  /** Whether the facts follow `repeated` once more. */
  restates: boolean;
  /** For a question that leads to facts which were never held back. */
  stated: string;
  nothing: string;
  tooBroad: string;
  spent: string;
}

/** The questions after which the impatient persona gives one fact at a time. */
const PATIENCE = 5;

export const PERSONAS: Readonly<Record<PersonaName, Persona>> = {
  cooperative: {
    disclosure: () => 5,
    sure: 'Glad you asked. You can rely on this:',
    unsure: 'I find nothing in quite those words, but I hope this helps. You can rely on it:',
    correct: (assumed) =>
      `Good that you checked, as what I have here does not mention ${assumed}. Go by this:`,
    repeated: 'I said this earlier, and I am happy to say it again:',
    restates: true,
    stated: 'I find nothing to add on that, but the statement and the docs are worth another look.',
    nothing: 'Sorry, I find nothing to add on that. Naming the function or the case may help me.',
    tooBroad: 'I would like to help, but that is too broad. Ask me about one function, error or case.',
    spent: 'Sorry, you have no questions left. Good luck with the rest!',
  },
  neutral: {
    disclosure: () => 4,
    sure: '',
    unsure: 'I find nothing in those words. This is the closest:',
    correct: (assumed) => `What I have here does not mention ${assumed}:`,
    repeated: 'As I said before:',
    restates: true,
    stated: 'I find nothing to add. See the statement and the docs.',
    nothing: 'I find nothing to add on that.',
    tooBroad: 'That is too broad. Ask about one thing at a time.',
    spent: 'You have no questions left.',
  },
  terse: {
    disclosure: () => 1,
    sure: '',
    unsure: 'Not found. Closest:',
    correct: () => '',
    repeated: 'See above.',
    restates: false,
    stated: 'See the statement and docs.',
    nothing: 'Nothing to add.',
    tooBroad: 'Too broad.',
    spent: 'No questions left.',
  },
  impatient: {
    disclosure: (asked) => (asked < PATIENCE ? 2 : 1),
    sure: 'Quickly, off the top of my head:',
    unsure: 'I am not sure what you are getting at. Maybe this:',
    correct: (assumed) => `Stop guessing. I see no ${assumed} in this:`,
    repeated: 'I will not repeat myself. Read what I told you.',
    restates: false,
    stated: 'Read the statement and the docs before you ask me.',
    nothing: 'Nothing comes to mind. Can we move on?',
    tooBroad: 'I have no time for something that broad. Ask one thing.',
    spent: 'Enough. You have no questions left.',
  },
};
