// Loaded into the server under test. It answers each message with what is in use after a full collection.
process.on('message', () => {
  globalThis.gc?.();
  process.send?.(process.memoryUsage());
});
process.channel?.unref();
