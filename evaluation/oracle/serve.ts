import { readFileSync } from 'node:fs';
import { finished } from 'node:stream/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';
import { packagePath } from '../../base/locations.js';
import { BUDGET } from './answer.js';
import { answerText, type Oracle } from './oracle.js';

const ASK = {
  title: 'Ask about the feature',
  description:
    'Ask the person who requested the feature about something that the statement leaves open, such as a ' +
    `signature, an error, a format or an edge case. You have ${BUDGET} questions, and each one counts. ` +
    'Ask one specific thing at a time, and name the function or class.',
  inputSchema: { question: z.string().trim().min(1) },
  outputSchema: { answer: z.string(), facts: z.array(z.string()), questions_left: z.int() },
};

/** Speaks MCP on stdin and stdout, until the client hangs up or the signal aborts. */
export async function serveOracle(oracle: Oracle, signal: AbortSignal): Promise<void> {
  const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  const server = new McpServer({ name: 'featcarve-oracle', version });
  server.registerTool('ask', ASK, async ({ question }) => {
    const result = await oracle.ask(question);
    return { content: [{ type: 'text', text: answerText(result) }], structuredContent: { ...result } };
  });
  await server.connect(new StdioServerTransport());
  // After a hang-up the server stays open, so that the answers under way are still sent.
  await finished(process.stdin, { signal }).catch(() => server.close());
}
