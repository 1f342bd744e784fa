const EXPLANATIONS = {
  submodules: 'Submodules are left out, so tests that need them cannot pass',
  pointers: 'Git LFS content is not fetched, so these files hold only pointers',
  misnamed: 'Files whose names are not UTF-8 are left out',
  absent: 'The clone lacks these pictures or recordings, so they are left out',
  nested: 'Git repositories inside the folder are left out',
  uncommitted: 'The commit is used, so uncommitted changes are left out',
} as const;

const SHOWN_PATHS = 5;

type Gaps = Partial<Record<keyof typeof EXPLANATIONS, readonly string[]>>;

/** A warning for each kind of thing that a source lacks, naming the paths. */
export function warnAbout(gaps: Gaps): string[] {
  return Object.entries(EXPLANATIONS).flatMap(([kind, explanation]) => {
    const paths = gaps[kind as keyof Gaps] ?? [];
    if (paths.length === 0) return [];
    const more = paths.length > SHOWN_PATHS ? ` and ${paths.length - SHOWN_PATHS} more` : '';
    return [`${explanation}: ${paths.slice(0, SHOWN_PATHS).join(', ')}${more}.`];
  });
}
