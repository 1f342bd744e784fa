import { Hono } from 'hono';
import { describeError, isExpected } from '../../base/errors.js';
import { attemptOf, type PlannedAttempt } from '../plan/plan.js';
import type { GradingMachine } from '../run/report.js';
import { predictionSchema } from '../run/settings.js';
import { refuseBrowsers, requireToken } from './access.js';
import type { Catalog } from './catalog.js';
import type { Episodes } from './episodes.js';
import type { Exchange } from './listen.js';
import type { ServeSettings } from './options.js';
import type { BoundedQueue } from './queue.js';
import { Refusal } from './refusal.js';
import {
  commandSchema,
  listingSchema,
  openingSchema,
  parseInput,
  questionSchema,
  showingSchema,
} from './requests.js';
import { scoresOf } from './scores-only.js';
import type { WarmGrader } from './warm-grader.js';

export interface Service {
  settings: ServeSettings;
  machine: GradingMachine;
  catalog: Catalog;
  grader: WarmGrader;
  /** For gradings and archives. */
  queue: BoundedQueue;
  episodes: Episodes;
  warn(message: string): void;
}

type App = Hono<{ Bindings: Exchange }>;

export function createApp(service: Service): App {
  const { settings, machine, catalog, grader, queue, episodes } = service;
  const app: App = new Hono();

  app.use(({ req, env }, next) => {
    env.signal.throwIfAborted();
    refuseBrowsers(req.raw.headers, settings);
    if (req.path !== '/health') requireToken(req.raw.headers, settings);
    return next();
  });

  app.get('/health', ({ json }) => {
    const { running, waiting } = queue;
    const load = { running, waiting, episodes: episodes.size, warm: grader.warm };
    return json({ status: 'ok', ...machine, tasks: catalog.size, ...load });
  });
  addTasks(app, service);
  addGrading(app, service);
  addEpisodes(app, service);

  app.notFound(({ req }) => unrouted(app, req.method, req.path).toResponse());
  app.onError((error, { env, req }) => {
    // After an abort, any other error is only its side effect.
    const cause: unknown = env.signal.aborted ? env.signal.reason : error;
    if (cause instanceof Refusal) return cause.toResponse();
    service.warn(`${req.method} ${req.path}: ${describeError(error)}`);
    const message = isExpected(error) ? error.message : "This is a bug in featcarve; see the server's log.";
    return new Refusal('failed', message).toResponse();
  });
  return app;
}

function addTasks(app: App, { catalog, queue }: Service): void {
  app.get('/tasks', async ({ req, json }) =>
    json({ tasks: await catalog.list(parseInput(listingSchema, req.query(), 'query')) }),
  );
  app.get('/tasks/:id', async ({ req, json }) => {
    const [id, showing] = [req.param('id'), parseInput(showingSchema, req.query(), 'query')];
    return json({ ...catalog.entry(id), ...(await catalog.statement(id, showing)) });
  });
  app.get('/tasks/:id/workspace', async ({ req, env }) => {
    const { instance_id } = catalog.entry(req.param('id'));
    const showing = parseInput(showingSchema, req.query(), 'query');
    const archive = await queue.run(env.signal, () => catalog.workspace(instance_id, showing));
    return new Response(archive, { headers: { 'content-type': 'application/x-tar' } });
  });
}

function addGrading(app: App, { settings, catalog, grader, queue, episodes }: Service): void {
  async function grade(attempt: PlannedAttempt): Promise<Response> {
    const result = await grader.grade(attempt);
    return Response.json(settings.scoresOnly ? scoresOf(result) : result);
  }

  app.post('/grade', ({ env }) =>
    queue.withPlace(env.signal, async (inTurn) => {
      const prediction = parseInput(predictionSchema, await env.body(), 'body');
      const attempt = attemptOf(await catalog.task(prediction.instance_id), prediction);
      return inTurn(() => grade(attempt));
    }),
  );
  app.post('/episodes/:id/grade', ({ req, env }) => {
    const episode = episodes.find(req.param('id'));
    return episode.keepingOpen(env.signal, (signal) =>
      queue.withPlace(signal, async (inTurn) => {
        const attempt = attemptOf(await catalog.task(episode.task.id), await episode.prediction(signal));
        const conversation = await episode.conversation();
        return inTurn(() => grade({ ...attempt, conversation }));
      }),
    );
  });
}

function addEpisodes(app: App, { settings, catalog, episodes }: Service): void {
  app.post('/episodes', async ({ env, json }) => {
    const opening = parseInput(openingSchema, await env.body(), 'body');
    const { instance_id } = opening;
    const statement = await catalog.statement(instance_id, opening);
    const { episode, isolated } = await episodes.open(opening, env.signal);
    const { workdir, statementFile: statement_file } = episode.sandbox;
    const limits = { idle_seconds: settings.episodeIdle, command_seconds: settings.commandTimeout };
    return json(
      { id: episode.id, instance_id, ...statement, workdir, statement_file, isolated, ...limits },
      201,
    );
  });
  app.post('/episodes/:id/run', async ({ req, env, json }) =>
    json(
      await episodes
        .find(req.param('id'))
        .run(parseInput(commandSchema, await env.body(), 'body'), env.signal),
    ),
  );
  app.post('/episodes/:id/ask', async ({ req, env, json }) => {
    const episode = episodes.find(req.param('id'));
    return json(await episode.ask(parseInput(questionSchema, await env.body(), 'body').question, env.signal));
  });
  app.get('/episodes/:id/prediction', async ({ req, env }) =>
    Response.json(await episodes.find(req.param('id')).prediction(env.signal)),
  );
  app.delete('/episodes/:id', async ({ req, json }) => {
    const episode = episodes.find(req.param('id'));
    await episode.close();
    return json({ id: episode.id, closed: true });
  });
}

function unrouted({ routes: all }: App, method: string, path: string): Refusal {
  const routes = all.filter((route) => !route.path.includes('*'));
  const here = routes.find((route) => new RegExp(`^${route.path.replace(':id', '[^/]+')}$`).test(path));
  if (here)
    return new Refusal('wrong-method', `Use ${here.method} here, not ${method}.`, { allow: here.method });
  const names = routes.map((route) => `${route.method} ${route.path.replace(':id', 'ID')}`);
  return new Refusal('no-route', `There is no such route. The routes are ${names.join(', ')}.`);
}
