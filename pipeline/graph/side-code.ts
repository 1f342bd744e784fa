const SIDE_FOLDER = /^(docs?(_\w+)?|examples?|samples?|demos?|tutorials?|scripts?|bench(marks?)?)\//;

/** Whether a file seems to teach or maintain the project, and not to be part of it. Its features are tried last. */
export function isSideCode({ file }: { file: string }): boolean {
  return SIDE_FOLDER.test(file);
}
