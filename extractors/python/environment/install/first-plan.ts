import { normalizeName, requirementName, withoutVersion } from '../dependencies/requirement.js';
import type { DependencyRequest } from './dependencies.js';
import type { InstallPlan } from './fallbacks.js';

/** The probe needs pytest 7, which came out shortly before this day. */
const DAY_OF_PYTEST = '2022-06-01';
/** pytest, what it needs, and what builds other packages. */
const TOOLS =
  'pytest pluggy iniconfig packaging pyparsing py attrs tomli exceptiongroup setuptools wheel'.split(' ');
/** A release of these that is older than the Python has no wheel, and compiles for minutes before it fails. */
const COMPILED = [
  'aiohttp cffi cryptography cython gevent greenlet grpcio h5py lxml markupsafe matplotlib numpy pandas pillow',
  'psycopg2-binary pyarrow pynacl pyzmq scikit-image scikit-learn scipy statsmodels typed-ast uvloop',
].flatMap((names) => names.split(' '));

/** What the project asks for, apart from the releases that are known to be too old for us or for this Python. */
export function firstPlan(
  { selection, lock, day, overrides }: DependencyRequest,
  wheelsDay: string,
): InstallPlan {
  const without = (overrides.without ?? []).map(normalizeName);
  const own = (overrides.packages ?? []).map(requirementName);
  // The user's own requirements win over the project's.
  const isOverridden = (text: string): boolean => own.includes(requirementName(text));
  const asked = [...selection.packages, ...selection.optional].filter(
    (text) => !isOverridden(text) || overrides.packages?.includes(text),
  );
  const pins = [...selection.constraints, ...(lock?.constraints ?? [])].filter((pin) => !isOverridden(pin));

  const tools = [...TOOLS, ...asked.map(requirementName).filter((name) => name.startsWith('pytest-'))];
  const hasOldPytest = [...asked, ...pins].some(isOldPytest);
  // A Python comes out in the October before `wheelsDay`.
  const isBeforePython = day !== undefined && day < `${Number(wheelsDay.slice(0, 4)) - 1}-11`;
  const needsLaterTools = day !== undefined && (hasOldPytest || isBeforePython || day < DAY_OF_PYTEST);
  const freed = [...(hasOldPytest ? tools : []), ...(isBeforePython ? COMPILED : [])];
  const isFreed = (text: string): boolean => freed.includes(requirementName(text)) && !isOverridden(text);
  const laterDays = [
    ...(isBeforePython ? COMPILED : []).map((name) => [name, wheelsDay] as const),
    ...(needsLaterTools ? tools : []).map(
      (name) => [name, wheelsDay > DAY_OF_PYTEST ? wheelsDay : DAY_OF_PYTEST] as const,
    ),
  ];
  return {
    requirements: [...asked.map((text) => (isFreed(text) ? withoutVersion(text) : text)), 'pytest>=7'].filter(
      (text) => !without.includes(requirementName(text)),
    ),
    pins: pins.filter((pin) => !isFreed(pin)),
    day,
    laterDays: Object.fromEntries(laterDays.filter(([, later]) => later > (day ?? later))),
    without,
  };
}

function isOldPytest(text: string): boolean {
  return (
    requirementName(text) === 'pytest' && /^[^;]*((==|~=|<=?)\s*[0-6]\b|<\s*7(\.0)*(?![.\d]))/.test(text)
  );
}
