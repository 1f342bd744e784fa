import { Duplex, PassThrough } from 'node:stream';

const [OPEN, DATA, CLOSE] = [0, 1, 2];
const HEADER_BYTES = 7;
const LONGEST_DATA = 0xffff;

/** The agent controls the other end, so all that it can fill has a limit. */
const MAX_CONNECTIONS = 256;
const MAX_UNREAD_BYTES = 64 * 2 ** 20;

/** Our end of the sandbox's relay, which turns its frames back into connections. */
export class Tunnel {
  /** For the relay's stdin. */
  readonly input = new PassThrough();
  readonly #connections = new Map<number, Duplex>();
  #pending: Buffer = Buffer.alloc(0);

  constructor(private readonly onConnection: (connection: Duplex) => void) {}

  /** Takes the relay's stdout. */
  receive(chunk: Buffer): void {
    let bytes = Buffer.concat([this.#pending, chunk]);
    while (bytes.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + bytes.readUInt16BE(5);
      if (bytes.length < end) break;
      this.#handle(bytes.readUInt8(0), bytes.readUInt32BE(1), bytes.subarray(HEADER_BYTES, end));
      bytes = bytes.subarray(end);
    }
    this.#pending = bytes;
  }

  close(): void {
    for (const connection of this.#connections.values()) connection.destroy();
    this.input.destroy();
  }

  #handle(kind: number, number: number, data: Buffer): void {
    const connection = this.#connections.get(number);
    if (!connection) {
      if (kind === OPEN) this.#open(number);
    } else if (kind === DATA && this.#unreadBytes() < MAX_UNREAD_BYTES) connection.push(data);
    else connection.destroy();
  }

  #unreadBytes(): number {
    return [...this.#connections.values()].reduce((sum, { readableLength }) => sum + readableLength, 0);
  }

  #open(number: number): void {
    const connection: Duplex = new Duplex({
      read: () => {},
      write: (chunk: Buffer, _encoding, done) => {
        for (let at = 0; at < chunk.length; at += LONGEST_DATA)
          this.#send(DATA, number, chunk.subarray(at, at + LONGEST_DATA));
        done();
      },
      final: () => void connection.destroy(),
      destroy: (_error, done) => {
        this.#connections.delete(number);
        this.#send(CLOSE, number);
        done();
      },
    });
    this.#connections.set(number, connection);
    if (this.#connections.size > MAX_CONNECTIONS) connection.destroy();
    else this.onConnection(connection);
  }

  #send(kind: number, number: number, data: Buffer = Buffer.alloc(0)): void {
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt8(kind, 0);
    header.writeUInt32BE(number, 1);
    header.writeUInt16BE(data.length, 5);
    if (this.input.writableLength < MAX_UNREAD_BYTES) this.input.write(Buffer.concat([header, data]));
  }
}
