import { oncePer } from '../../../base/once-per.js';
import { isChangelog, isGuide, isTranslation } from '../../graph/documents.js';
import type { FeatureEvidence } from './evidence.js';
import { type Paragraph, readParagraphs } from './paragraphs.js';

export interface Page {
  file: string;
  text: string;
  /** Parsed on first use. */
  paragraphs(): Paragraph[];
}

/** Instructions for those who work on the project, and text files outside its docs, which say nothing to its users. */
const FOR_MAINTAINERS =
  /(^|\/)(agents|claude|contributing|security|code.of.conduct|licen[sc]e|requirements)\b|^(?!docs?\/).*\.txt$/i;

/** Most tasks of a repository have the same pages. */
const paragraphsIn = oncePer((bytes: Buffer) => readParagraphs(bytes.toString()));

/** The workspace's own documents. */
export const pagesOf = oncePer(({ workspace }: FeatureEvidence): { guides: Page[]; changelogs: Page[] } => {
  const read = (isWanted: (file: string) => boolean): Page[] =>
    [...workspace]
      .filter(([file]) => isWanted(file) && !file.startsWith('.') && !isTranslation(workspace, file))
      .map(([file, { bytes }]) => ({ file, text: bytes.toString(), paragraphs: () => paragraphsIn(bytes) }));
  return {
    guides: read((file) => isGuide(file) && !FOR_MAINTAINERS.test(file)),
    changelogs: read(isChangelog),
  };
});

/** Without markup, which differs between a page and a statement. */
export function lettersOf(text: string): string {
  return text.replace(/:\w+:(?=`)|^```\w*|[^\p{L}\d]/gmu, '').toLowerCase();
}
