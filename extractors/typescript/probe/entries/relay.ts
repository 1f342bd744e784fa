// Runs a command, and carries its connections to one port of loopback over stdin and stdout, as `AgentSandbox` says.

import { spawn } from 'node:child_process';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { constants } from 'node:os';

const [OPEN, DATA, CLOSE] = [0, 1, 2];
const HEADER_BYTES = 7;
const LONGEST_DATA = 0xffff;

const [marker = '', ...command] = process.argv.slice(2);
const clients = new Map<number, Socket>();
let opened = 0;

function send(kind: number, number: number, data: Buffer = Buffer.alloc(0)): void {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt8(kind, 0);
  header.writeUInt32BE(number, 1);
  header.writeUInt16BE(data.length, 5);
  process.stdout.write(Buffer.concat([header, data]));
}

function carryOut(client: Socket): void {
  const number = opened++;
  let isOpen = true;
  const close = (): void => {
    if (isOpen) send(CLOSE, number);
    isOpen = false;
  };
  clients.set(number, client);
  send(OPEN, number);
  client.on('data', (data) => {
    for (let start = 0; start < data.length; start += LONGEST_DATA)
      send(DATA, number, data.subarray(start, start + LONGEST_DATA));
  });
  client.on('end', close).on('error', close).on('close', close);
}

let unread = Buffer.alloc(0);
process.stdin.on('data', (chunk) => {
  unread = Buffer.concat([unread, chunk]);
  while (unread.length >= HEADER_BYTES && unread.length >= HEADER_BYTES + unread.readUInt16BE(5)) {
    const [kind, number, end] = [
      unread.readUInt8(0),
      unread.readUInt32BE(1),
      HEADER_BYTES + unread.readUInt16BE(5),
    ];
    const client = clients.get(number);
    if (kind === CLOSE) {
      client?.end();
      clients.delete(number);
    } else if (client?.writable) client.write(unread.subarray(HEADER_BYTES, end));
    unread = unread.subarray(end);
  }
});

// An agent may well run `pkill node`.
process.on('SIGTERM', () => {});

const server = createServer({ allowHalfOpen: true }, carryOut).listen(0, '127.0.0.1', () => {
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const fill = (text = ''): string => text.replaceAll(marker, address);
  const [program = '', ...args] = command.map(fill);
  const env = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name, fill(value)]));
  // A clean shutdown would wait for the connections of whatever the command left running.
  const exit = (status: number): void => void process.stdout.write('', () => process.exit(status));
  spawn(program, args, { env, stdio: ['ignore', 2, 2] })
    .on('exit', (status, signal) => exit(status ?? 128 + (signal ? constants.signals[signal] : 0)))
    .on('error', ({ message }) => {
      console.error(message);
      exit(127);
    });
});
