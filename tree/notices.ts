const LICENCE = /^((mit-|un)?licen[cs]e|copying|copyright)([._-][^/]*)?$|^licen[cs]es\//i;
/** A template or a data file may have such a name too, so only prose counts. */
const CREDITS = /^(notice|authors)([_-][^/.]*)?(\.(md|rst|txt))?$/i;
const CODE = /\.(py|js|ts|sh)$/i;

/** Whether a file is a licence or a notice. Takes a path from a project's folder. */
export function isNotice(path: string): boolean {
  return (LICENCE.test(path) || CREDITS.test(path)) && !CODE.test(path);
}
