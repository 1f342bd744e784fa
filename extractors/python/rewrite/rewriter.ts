import { groupBy, lookUp } from '../../../base/collections.js';
import type { Rewriter, Twist, TwistRequest } from '../../seam/rewriter.js';
import { SourceText } from '../../shared/edit/source-text.js';
import { isReserved } from '../settings/reserved-names.js';
import { namesIn, rename, renameInText, renameTest } from './names.js';
import { defaultTwists } from './twists/defaults.js';
import { errorTwists } from './twists/errors.js';
import { Feature } from './twists/feature.js';
import { guardTwists } from './twists/guards.js';
import { keyTwists } from './twists/keys.js';
import { labelTwists } from './twists/labels.js';
import { messageTwists } from './twists/messages.js';
import { numberTwists } from './twists/numbers.js';
import { resultTwists } from './twists/results.js';
import { separatorTwists } from './twists/separators.js';

/** Those that read most naturally come first. */
const KINDS = [
  messageTwists,
  keyTwists,
  numberTwists,
  defaultTwists,
  separatorTwists,
  resultTwists,
  labelTwists,
  errorTwists,
  guardTwists,
];

export const rewriter: Rewriter = {
  ...{ isReserved, namesIn, rename, renameTest, renameInText },
  proposeTwists(request: TwistRequest): Twist[] {
    const feature = new Feature(request);
    return KINDS.flatMap((propose) => propose(feature));
  },
  apply: (tree, edits) =>
    new Map(
      [...groupBy(edits, ({ file }) => file)].map(([path, inFile]) => {
        const file = lookUp(tree, path);
        const distinct = new Map(inFile.map((edit) => [`${edit.start} ${edit.end} ${edit.text}`, edit]));
        return [path, { ...file, bytes: new SourceText(file.bytes).edited([...distinct.values()]) }];
      }),
    ),
};
