import { quote, join as shellJoin } from 'shlex';
import type { AgentSandbox, Preparation } from '../../extractors/seam/agent-sandbox.js';
import type { Command, CommandResult, HostAccess } from '../../runtime/runtime.js';
import { type Tree, type TreeFile, textFile } from '../../tree/tree.js';
import { programFolder } from './agent-dirs.js';
import { STDERR, STDOUT } from './agents/agent.js';
import { Gateway, MODEL_PATH, ORACLE_PATH, type Routes } from './gateway.js';
import { ORACLE_COMMAND } from './prompt.js';
import { RECORDS, readRecords } from './read-records.js';
import { redactFiles } from './secrets.js';
import type { Setup } from './setup.js';
import type { Traffic } from './traffic.js';
import { Tunnel } from './tunnel.js';

/** Stands for the relay's address, which only the relay knows. */
const GATEWAY = 'featcarve-gateway.invalid';

const START = `export PATH="$1:$PATH"; export FEATCARVE_PATH="$PATH"; records=$2; shift 2
mkdir -p "$records"; exec "$@" >"$records/${STDOUT}" 2>"$records/${STDERR}"`;

export interface Session {
  ending: CommandResult;
  traffic: Traffic;
  /** What was in the workspace before the agent began, and so is not its work. */
  preparation: Preparation;
  /** Its logs, without secrets. */
  records: Tree;
}

export function hostAccessOf({ agentDirs, options }: Setup): HostAccess {
  return { folders: agentDirs, network: options.network === 'open' };
}

/** The folders that lead the agent's PATH. The project's programs come before those of the agent's own install. */
export function searchPath({ sandbox }: AgentSandbox, { agentDirs }: Setup): string {
  return [`${sandbox.prefix}/bin`, `${sandbox.root}/bin`, ...agentDirs.map(programFolder)].join(':');
}

/** Runs the agent to its end or its time limit. Its work stays in the sandbox. */
export async function runSession(
  agentSandbox: AgentSandbox,
  { given, prompt }: { given: Tree; prompt: string },
  setup: Setup,
  ask: Routes['ask'],
): Promise<Session> {
  const { sandbox, folder } = agentSandbox;
  const preparation = await agentSandbox.layOut(given);
  await sandbox.write(shellFiles(agentSandbox, Boolean(ask)));

  const gateway = new Gateway({ modelUrl: setup.modelUrl, ask });
  const tunnel = new Tunnel((connection) => gateway.accept(connection));
  let stderr = '';
  const ending = await sandbox
    .run({
      ...commandOf(agentSandbox, prompt, setup),
      cwd: folder,
      timeoutMs: setup.seconds * 1000,
      input: tunnel.input,
      onOutput(stream, chunk) {
        if (stream === 'stdout') tunnel.receive(chunk);
        else stderr = (stderr + chunk).slice(-1000);
      },
    })
    .finally(() => tunnel.close());
  await gateway.settle();

  return {
    ending: { ...ending, output: stderr },
    traffic: gateway.traffic,
    preparation,
    records: redactFiles(await readRecords(sandbox), setup.secrets),
  };
}

function commandOf(agentSandbox: AgentSandbox, prompt: string, setup: Setup): Pick<Command, 'argv' | 'env'> {
  const { agent, options, secrets } = setup;
  const records = `${agentSandbox.sandbox.root}/${RECORDS}`;
  const { args, env } = agent.launch({
    prompt,
    model: options.model,
    modelUrl: setup.modelUrl ? `http://${GATEWAY}${MODEL_PATH}` : '',
    maxSteps: options.maxSteps,
    secrets: Object.keys(secrets),
    variables: agentSandbox.variables,
    records,
  });
  return {
    argv: [
      ...[...agentSandbox.relay, GATEWAY],
      ...['/bin/sh', '-c', START, 'sh', searchPath(agentSandbox, setup), records],
      ...[agent.program, ...args, ...(options.agentArgs ?? [])],
    ],
    env: {
      ...secrets,
      ...env,
      ...(options.oracle && { FEATCARVE_ORACLE_URL: `http://${GATEWAY}${ORACLE_PATH}` }),
    },
  };
}

/** Agents start login shells, in which the system's profile resets PATH. */
export function shellFiles({ variables, post }: AgentSandbox, hasOracle: boolean): Tree {
  const exports = Object.entries(variables).map(([name, value]) => `export ${quote(`${name}=${value}`)}\n`);
  const profile = textFile(`export PATH="$FEATCARVE_PATH"\n${exports.join('')}`);
  const files = new Map<string, TreeFile>([
    ['home/.profile', profile],
    ['home/.bashrc', profile],
    ['home/.gitconfig', textFile('[user]\n\tname = Agent\n\temail = agent@example.invalid\n')],
  ]);
  const script = `#!/bin/sh\nexec ${shellJoin([...post])} "$FEATCARVE_ORACLE_URL" "$@"\n`;
  return hasOracle ? files.set(`bin/${ORACLE_COMMAND}`, { ...textFile(script), mode: 'executable' }) : files;
}
