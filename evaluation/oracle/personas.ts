export const PERSONA_NAMES = ['cooperative', 'neutral', 'terse', 'impatient'] as const;

export type PersonaName = (typeof PERSONA_NAMES)[number];

/**
 * A manner of answering. No phrase says yes or no, or anything else about the feature: only the quoted
 * facts do, so a persona cannot say what is false.
 */
export interface Persona {
  /** The most facts in one answer, after so many questions. */
  disclosure(asked: number): number;
  /** Leads facts that match well. */
  sure: string;
  /** Leads facts that may miss the point. */
  unsure: string;
  /** Leads facts that lack what the question took for granted. */
  correct(assumed: string): string;
  repeated: string;
  /** Whether the facts follow `repeated` once more. */
  restates: boolean;
  nothing: string;
  tooBroad: string;
  spent: string;
}

/** The questions after which the impatient persona gives one fact at a time. */
const PATIENCE = 5;

export const PERSONAS: Readonly<Record<PersonaName, Persona>> = {
  cooperative: {
    disclosure: () => 4,
    sure: 'Glad you asked. You can rely on this:',
    unsure: 'I hope this is what you are after. You can rely on it in any case:',
    correct: (assumed) =>
      `Good that you checked, as what I have here does not mention ${assumed}. Go by this:`,
    repeated: 'We have been over this, and I am happy to go through it again.',
    restates: true,
    nothing: 'Sorry, I find nothing to add on that. Naming the function or the case may help me.',
    tooBroad: 'I would like to help, but that is too broad. Ask me about one function, error or case.',
    spent: 'Sorry, you have no questions left. Good luck with the rest!',
  },
  neutral: {
    disclosure: () => 3,
    sure: '',
    unsure: 'This is the closest that I have:',
    correct: (assumed) => `What I have here does not mention ${assumed}:`,
    repeated: 'I have answered that before.',
    restates: true,
    nothing: 'I find nothing to add on that.',
    tooBroad: 'That is too broad. Ask about one thing at a time.',
    spent: 'You have no questions left.',
  },
  terse: {
    disclosure: () => 1,
    sure: '',
    unsure: 'Closest:',
    correct: () => '',
    repeated: 'Already answered.',
    restates: false,
    nothing: 'Nothing to add.',
    tooBroad: 'Too broad.',
    spent: 'No questions left.',
  },
  impatient: {
    disclosure: (asked) => (asked < PATIENCE ? 2 : 1),
    sure: 'Quickly, off the top of my head:',
    unsure: 'I am not sure what you are getting at. Maybe this:',
    correct: (assumed) => `Stop guessing. I see no ${assumed} in this:`,
    repeated: 'I have answered that already, and I will not repeat myself.',
    restates: false,
    nothing: 'I have nothing to add on that. Can we move on?',
    tooBroad: 'I have no time for something that broad. Ask one thing.',
    spent: 'Enough. You have no questions left.',
  },
};
