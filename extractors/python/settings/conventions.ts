import type { Conventions } from '../../seam/conventions.js';

export const conventions: Conventions = {
  codeFence: 'python',
  indexModule: '__init__',
  mainModule: '__main__',
  fillerWords: ['iter', 'py', 'self'],
  lineComment: '#',
  prompt: /^\s*(>>>|\.\.\.) /,
  placeholder: /\{[^{}]*\}|%(?:\(\w+\))?[a-z]/,
  maxStubs: 3,
  testCommand: ['python', '-m', 'pytest'],
};
