import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

export const TAKE = 'stock/shelves.py::take';

/** Without bubblewrap the servers are on this machine's loopback, where the usual ports may be taken. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/**
 * An application on PostgreSQL and Redis, with a CI that prepares both. Its tests clean nothing up, so they pass
 * only where each run starts afresh. It calls the servers' own clients, and so needs no driver.
 */
export function stock(postgresPort: number, redisPort: number) {
  return {
    '.github/workflows/test.yml': `on: push
jobs:
  test:
    runs-on: ubuntu-latest
    services:
      database:
        image: postgres:15
        env: { POSTGRES_USER: clerk, POSTGRES_PASSWORD: secret, POSTGRES_DB: stock }
        ports: ['${postgresPort}:5432']
      counters:
        image: redis:7
        ports: ['${redisPort}:6379']
    env:
      DATABASE_URL: postgresql://clerk:secret@localhost:${postgresPort}/stock
      REDIS_URL: redis://localhost:${redisPort}
    steps:
      - uses: actions/checkout@v4
      - run: mkdir data
      - run: python migrate.py
      - run: pytest
`,
    'migrate.py': `from pathlib import Path

from stock.stores import redis, sql

sql("CREATE TABLE shelves (item text, count int)")
sql("INSERT INTO shelves VALUES ('bolt', 10), ('nut', 5), ('pin', 1)")
redis("SET", "taken:bolt", "100")
Path("data/version").write_text("1")
`,
    'stock/__init__.py': '',
    'stock/stores.py': `import os
import subprocess


def sql(statement):
    return subprocess.check_output(["psql", "-qtAc", statement, os.environ["DATABASE_URL"]], text=True).strip()


def redis(*words):
    return subprocess.check_output(["redis-cli", "-u", os.environ["REDIS_URL"], *words], text=True).strip()
`,
    'stock/shelves.py': `from stock.stores import redis, sql


def count(item):
    return int(sql(f"SELECT count FROM shelves WHERE item = '{item}'"))


def take(item, amount):
    """Takes items off their shelf, and gives how many were ever taken."""
    sql(f"UPDATE shelves SET count = count - {amount} WHERE item = '{item}'")
    return int(redis("INCRBY", f"taken:{item}", str(amount)))
`,
    'tests/test_count.py': `from pathlib import Path

from stock import shelves


def test_count():
    assert shelves.count("pin") == 1


def test_version():
    assert Path("data/version").read_text() == "1"
`,
    'tests/test_take.py': `from stock import shelves


def test_adds_to_the_total():
    assert shelves.take("bolt", 3) == 103


def test_empties_the_shelf():
    shelves.take("nut", 5)
    assert shelves.count("nut") == 0


def test_nothing():
    assert shelves.take("pin", 0) == 0
`,
  };
}
