import { unique } from '../../../../base/collections.js';
import type { Cure } from '../../../seam/cure.js';
import { requirementName } from '../dependencies/requirement.js';
import { minorOf } from '../interpreter/versions.js';
import type { InstallFailure } from './diagnose.js';

/** Where an install runs. */
export interface InstallSystem {
  isDocker: boolean;
  python: string;
}

/** The Debian packages that a failed build lacks, by the words in its output. */
const BUILD_NEEDS: readonly [RegExp, string[]][] = [
  [/pg_config|libpq-fe\.h/, ['libpq-dev']],
  [
    /mysql_config|mariadb_config|mysqlclient\.pc|MYSQLCLIENT_CFLAGS/,
    ['default-libmysqlclient-dev', 'pkg-config'],
  ],
  [/\b(lber|ldap|sasl)\.h/, ['libldap2-dev', 'libsasl2-dev']],
  [/libxml2|xmlversion\.h/, ['libxml2-dev', 'libxslt1-dev']],
  [/\bffi\.h/, ['libffi-dev']],
  [/openssl\/\w+\.h/, ['libssl-dev']],
  [/jpeglib\.h|\bzlib\.h|for (jpeg|zlib)/, ['libjpeg-dev', 'zlib1g-dev']],
  [/cairo\.h|"cairo" not found|Package cairo/, ['libcairo2-dev', 'pkg-config']],
  [/icu-config|icu-i18n/, ['libicu-dev', 'pkg-config']],
  [/gdal-config/, ['libgdal-dev']],
  [/krb5-config/, ['libkrb5-dev']],
  [/\bsql\.h/, ['unixodbc-dev']],
  [/portaudio\.h/, ['portaudio19-dev']],
  [/Python\.h/, ['python3-dev']],
  [/Rust (compiler|not found)|[Cc]argo.*(not (installed|found)|No such file)|find Rust/, ['cargo']],
  [
    /(command|execute) '?[\w-]*(gcc|cc|g\+\+|c\+\+)'?.*No such file|need a C compiler|[Nn]o acceptable C compiler/,
    [],
  ],
];

/** Packages that their makers also release ready-built, under another name. */
const PREBUILT: Readonly<Record<string, string>> = {
  psycopg2: 'psycopg2-binary',
  'psycopg-c': 'psycopg-binary',
};

const NEEDS_PYTHON =
  /(?:[Rr]equires-Python|depends on Python|different Python: \S+ not in ')\s*>=\s*(3\.\d+)/;
const UNREACHABLE =
  /Could not resolve host|dns error|NewConnectionError|Connection refused|error sending request|certificate verify|401 Unauthorized|\b401\b/i;

export function cureInstall(
  { kind, names: [name] }: InstallFailure,
  output: string,
  system: InstallSystem,
): Cure {
  const isUnfetched = /git (clone|fetch)|[Gg]it operation failed|Failed to download/.test(output);
  if (name && kind === 'build' && isUnfetched) {
    const advice = 'It comes from an address that could not be reached. Try its release from the index.';
    return { advice, overrides: { packages: [name] } };
  }
  if (UNREACHABLE.test(output)) {
    const advice =
      'The package index could not be used. Check your network, and the index settings of pip or uv.';
    return { advice };
  }
  if (name === undefined)
    return {
      advice: 'The installer blames no package. The "install" override replaces the detected install.',
    };
  const prebuilt = PREBUILT[name];
  if (kind === 'build' && prebuilt)
    return {
      advice: 'Its makers release it ready-built too.',
      overrides: { without: [name], packages: [prebuilt] },
    };
  const needs = kind === 'build' ? cureBuild(output, system) : undefined;
  if (needs) return needs;
  const python = NEEDS_PYTHON.exec(output)?.[1];
  if (python && python !== minorOf(system.python))
    return { advice: `It needs Python ${python}.`, overrides: { python } };
  const cause =
    kind === 'build'
      ? 'It does not build here'
      : 'If it is on a private index, give that in PIP_EXTRA_INDEX_URL';
  return {
    advice: `${cause}. Without it, only the tests that need it are lost.`,
    overrides: { without: [requirementName(name)] },
  };
}

/** For a build that lacks a compiler or a library's headers. */
export function cureBuild(output: string, { isDocker }: InstallSystem): Cure | undefined {
  const needs = BUILD_NEEDS.filter(([sign]) => sign.test(output));
  if (needs.length === 0) return undefined;
  const apt = unique(['build-essential', ...needs.flatMap(([, packages]) => packages)]);
  const advice = 'Its build needs system packages.';
  if (isDocker) return { advice, overrides: { apt } };
  return { advice: `${advice} Install them on this machine; on Debian they are ${apt.join(', ')}.` };
}
