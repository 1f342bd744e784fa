import { describe, expect, test } from 'vitest';
import { sidesOf } from '../../extractors/python/edit/project.js';
import { applicationOf } from './application.js';

const route = (name: string, decorator: string, body = 'return 1') =>
  `\n\n@${decorator}\ndef ${name}():\n    ${body}\n`;

describe('a router goes with its last route', () => {
  const orders = `router = APIRouter()\n${route('pay', 'router.post("/pay")')}`;
  test.each(
    Object.entries({
      'from the top of a module': `
-from shop import orders
 from web import App
 
 app = App()
-app.include_router(orders.router, prefix="/api")
`,
      'from a factory that imports it': `
 def create_app():
     app = Flask(__name__)
-    from shop.orders import router
-    app.register_blueprint(router)
 
     @app.get("/")
     def home():
         return 1
 
     return app
`,
    }),
  )('%s', (_, listing) => {
    const { before, after } = sidesOf(listing);
    const { cut } = applicationOf({ 'shop/orders.py': orders, 'shop/main.py': before });
    expect(cut('pay')).toEqual({ 'shop/orders.py': null, 'shop/main.py': after });
  });

  test.each(
    Object.entries<Record<string, string>>({
      'it has another route': {
        'shop/more.py': `from shop.orders import router\n${route('ship', 'router.get("/ship")')}`,
      },
      'other code uses it': {
        'shop/docs.py': 'from shop import orders\n\n\ndef paths():\n    return orders.router.routes\n',
      },
    }),
  )('but not if %s', (_, files) => {
    const main = 'from shop import orders\n\napp = FastAPI()\napp.include_router(orders.router)\n';
    const { cut } = applicationOf({ 'shop/orders.py': orders, 'shop/main.py': main, ...files });
    expect(cut('pay')).toEqual({ 'shop/orders.py': 'router = APIRouter()\n' });
  });
});

test('a registration is quoted with its condition', () => {
  const mount = 'if settings.DEBUG:\n    app.include_router(orders.router)';
  const { codebase } = applicationOf({
    'shop/orders.py': 'router = APIRouter()\n',
    'shop/main.py': `from shop import orders\n\n${mount}\n`,
  });
  expect(codebase.registrations('shop/orders.py::router')).toMatchObject([{ kind: 'router', code: mount }]);
});

test('a view set takes the router that serves it alone', () => {
  const { cut } = applicationOf({
    'shop/api.py':
      'class Tags(ViewSet):\n    def list(self):\n        return 1\n\n\ntags = SimpleRouter()\ntags.register("", Tags)\n',
    'shop/urls.py':
      'from shop import api\n\nurlpatterns = [\n    path("tags/", include(api.tags.urls)),\n]\n',
  });
  expect(cut('Tags')).toEqual({ 'shop/api.py': null, 'shop/urls.py': 'urlpatterns = []\n' });
});

describe('the layers under a route', () => {
  const files = {
    'shop/views.py': `from shop.models import Receipt\n${route('pay', 'app.post("/pay")', 'return Receipt(user().charge())')}`,
    'shop/models.py': `class User:
    def greet(self):
        return 1

    def charge(self):
        return 2


class Receipt:
    __tablename__ = "receipts"
`,
  };
  const paying = { test_pay: ['pay', 'User.charge'], test_greet: ['User.greet'] };
  const removed = (more: Record<string, string>, runs: Record<string, string[]> = {}) =>
    applicationOf({ ...files, ...more }, { ...paying, ...runs }).removed('pay');

  test("a model's method goes, with its unit tests", () => {
    expect(removed({}, { test_charge: ['User.charge'] })).toEqual(['User.charge', 'Receipt', 'pay']);
  });
  test('what other tests need for their set-up stays', () => {
    expect(removed({}, { test_refund: ['User.charge'] })).toEqual(['Receipt', 'pay']);
  });
  test('what a template uses stays', () => {
    expect(removed({ 'shop/templates/home.html': '{{ user.charge }}' })).toEqual(['Receipt', 'pay']);
  });
  test('a model stays if a migration makes its table', () => {
    const migration = {
      'shop/migrations/0001_first.py': 'def upgrade():\n    op.create_table("receipts")\n',
    };
    expect(removed(migration)).toEqual(['User.charge', 'pay']);
  });
});

describe('templates', () => {
  const files = {
    'shop/views.py': `${route('pay', 'app.get("/pay")', 'return render("pay.html"), mail("receipt")')}${route('home', 'app.get("/")', 'return render("home.html")')}`,
    'shop/templates/pay.html':
      '{% extends "base.html" %}{% include "parts/card.html" %}{% include "total.html" %}',
    'shop/templates/home.html': '{% extends "base.html" %}',
    'shop/templates/base.html': '{% include "total.html" %}',
    'shop/templates/total.html': '0',
    'shop/templates/parts/card.html': '{{ url_for("pay") }}',
    'shop/templates/receipt.txt': 'Thanks',
    'shop/templates/404.html': 'Lost',
  };

  test('those that only the view names go, with their own partials', () => {
    const gone = Object.entries(applicationOf(files).cut('pay')).flatMap(([file, text]) =>
      text ? [] : file,
    );
    expect(gone.sort()).toEqual(
      ['parts/card.html', 'pay.html', 'receipt.txt'].map((name) => `shop/templates/${name}`),
    );
  });

  test.each([
    ['more than a statement can list', Array.from({ length: 21 }, (_, n) => `{{ line_${n} }}`).join('\n')],
    ['much markup', '<hr>\n'.repeat(61)],
  ])('one with %s stays', (_, rich) => {
    const { templates } = applicationOf({ ...files, 'shop/templates/receipt.txt': rich }).candidate(['pay']);
    expect(templates?.given.map(({ file }) => file)).toEqual(['shop/templates/receipt.txt']);
  });

  test('one that must stay keeps its partials, and the routes that they link to', () => {
    const { templates, stubs } = applicationOf(files).candidate(['pay'], ['shop/templates/pay.html']);
    expect(templates?.cut.map(({ file }) => file)).toEqual(['shop/templates/receipt.txt']);
    expect([...stubs].map(({ name }) => name)).toEqual(['pay']);
  });
});

function groupsOf(files: Record<string, string>): Record<string, string[]> {
  const { ranked, refused } = applicationOf(files).select();
  const all = [...ranked, ...refused.map(({ candidate }) => candidate)].filter(({ anchor }) => anchor.topic);
  // Of two with one name, the larger is tried first.
  return Object.fromEntries(
    all.reverse().map(({ name, outermost }) => [name, outermost.map((node) => node.name)]),
  );
}

test("a resource's routes are one feature, in whatever files they are", () => {
  const routes = (paths: Record<string, string>) =>
    Object.entries(paths)
      .map(([name, path]) => route(name, `app.get("/api${path}")`))
      .join('');
  const groups = groupsOf({
    'shop/people.py': routes({
      user: '/users/<id>',
      edit_user: '/users/<id>/edit',
      written: '/users/<id>/posts',
      fans: '/users/<id>/followers',
      my_fans: '/me/followers',
    }),
    'shop/writing.py': routes({ post: '/posts/<id>', edit_post: '/posts/<id>/edit', feed: '/feed' }),
  });
  expect(groups).toMatchObject({
    users: ['user', 'edit_user'],
    posts: ['written', 'post', 'edit_post'],
    followers: ['fans', 'my_fans'],
  });
  expect(groups).not.toHaveProperty('edit');
});

test('a job goes with the function that puts it on the queue', () => {
  const { uses, select } = applicationOf({
    'shop/tasks.py': `def ship_later():\n    ship.delay()\n${route('ship', 'shared_task(bind=True)')}${route('sweep', 'huey.periodic_task(crontab())')}`,
  });
  expect(uses).toEqual({ ship: 'job ship', sweep: 'job sweep' });
  const job = select().ranked.find(
    ({ anchor }) => anchor.reason === 'tests call it as a job' && anchor.seeds[0]?.name === 'ship',
  );
  expect(job?.outermost.map(({ name }) => name)).toEqual(['ship_later', 'ship']);
});

test("a view set's action is cut by itself, and stays as a stub if other code links to it", () => {
  const { before, after } = sidesOf(`
 class Orders(ViewSet):
     def list(self):
         return 1
-
-    @action(detail=True)
-    def send_back(self):
-        return 2
 
 
 router.register("orders", Orders, basename="order")
`);
  expect(applicationOf({ 'shop/api.py': before }).cut('Orders.send_back')).toEqual({ 'shop/api.py': after });
  const linked = applicationOf({
    'shop/api.py': before,
    'shop/mail.py': 'LINK = reverse("order-send-back")\n',
  });
  expect(linked.cut('Orders.send_back')).toEqual({
    'shop/api.py': before.replace('return 2', 'raise NotImplementedError'),
  });
});

test('a view is cut out of the factory that defines it, with what only it uses', () => {
  const { before, after } = sidesOf(`
-import math
-
 from flask import Flask
-
-
-def round_up(price):
-    return math.ceil(price)
 
 
 def create_app(prices):
     app = Flask(__name__)
 
     @app.get("/")
     def home():
         return 1
 
-    @app.post("/pay/<item>")
-    def pay(item):
-        return round_up(prices[item])
-
     return app
`);
  const { uses, cut, codebase } = applicationOf(
    { 'shop/app.py': before },
    { test_home: ['create_app', 'create_app.home'], test_pay: ['create_app', 'create_app.pay', 'round_up'] },
  );
  expect(uses).toEqual({ 'create_app.home': 'GET /', 'create_app.pay': 'POST /pay/{item}' });
  expect(cut('create_app.pay')).toEqual({ 'shop/app.py': after });
  expect(codebase.declare(['shop/app.py::create_app.pay'])).toContain(
    'def create_app(...):  # exists\n    @app.post("/pay/<item>")\n    def pay(item): ...',
  );
});
