import { randomUUID } from 'node:crypto';

/** What a model does next. */
export type Move = { run: string; isQuestion?: boolean } | { say: string };

/** One model API: how it reports a command's output, and how it sends a move. */
export interface Dialect {
  path: RegExp;
  /** Occurs once in a request for each command that was run. */
  result: RegExp;
  reply(move: Move, tools: readonly string[], isStreamed: boolean): { type: string; body: string };
}

const [INPUT_TOKENS, OUTPUT_TOKENS] = [100, 10];

function events(list: readonly { type: string; [field: string]: unknown }[]): ReturnType<Dialect['reply']> {
  const body = list.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
  return { type: 'text/event-stream', body };
}

const chat: Dialect = {
  path: /\/chat\/completions$/,
  result: /"role": ?"tool"/g,
  reply(move, tools, isStreamed) {
    const hasBash = tools.includes('bash');
    const isMini = hasBash && !tools.includes('ask');
    // mini-swe-agent ends by a command, and never by words alone.
    const command = 'run' in move ? move.run : isMini && 'echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT';
    const shell = hasBash
      ? { name: 'bash', arguments: JSON.stringify({ command }) }
      : { name: 'terminal', arguments: JSON.stringify({ command, security_risk: 'LOW' }) };
    const question = { name: 'ask', arguments: JSON.stringify({ question: command }) };
    const call = 'run' in move && move.isQuestion ? question : shell;
    const message = {
      role: 'assistant',
      content: 'say' in move ? move.say : null,
      ...(command && { tool_calls: [{ index: 0, id: randomUUID(), type: 'function', function: call }] }),
    };
    const completion = {
      ...{ id: randomUUID(), object: 'chat.completion', created: 0, model: 'scripted' },
      choices: [
        {
          index: 0,
          [isStreamed ? 'delta' : 'message']: message,
          finish_reason: command ? 'tool_calls' : 'stop',
        },
      ],
      usage: {
        prompt_tokens: INPUT_TOKENS,
        completion_tokens: OUTPUT_TOKENS,
        total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
      },
    };
    if (!isStreamed) return { type: 'application/json', body: JSON.stringify(completion) };
    const chunk = JSON.stringify({ ...completion, object: 'chat.completion.chunk' });
    return { type: 'text/event-stream', body: `data: ${chunk}\n\ndata: [DONE]\n\n` };
  },
};

const messages: Dialect = {
  path: /\/messages$/,
  result: /"type": ?"tool_result"/g,
  reply(move) {
    const [content_block, delta] =
      'run' in move
        ? [
            { type: 'tool_use', id: `toolu_${randomUUID()}`, name: 'Bash', input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify({ command: move.run }) },
          ]
        : [
            { type: 'text', text: '' },
            { type: 'text_delta', text: move.say },
          ];
    const usage = { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS };
    const message = {
      id: randomUUID(),
      type: 'message',
      role: 'assistant',
      model: 'scripted',
      content: [],
      usage,
    };
    return events([
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'run' in move ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]);
  },
};

const responses: Dialect = {
  path: /\/responses$/,
  result: /"type": ?"function_call_output"/g,
  reply(move) {
    const id = randomUUID();
    const item =
      'run' in move
        ? {
            type: 'function_call',
            call_id: id,
            name: 'exec_command',
            arguments: JSON.stringify({ cmd: move.run }),
          }
        : { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: move.say }] };
    const usage = {
      input_tokens: INPUT_TOKENS,
      output_tokens: OUTPUT_TOKENS,
      total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
    };
    return events([
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ]);
  },
};

export const DIALECTS: readonly Dialect[] = [chat, messages, responses];
