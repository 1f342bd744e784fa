import { expect, test } from 'vitest';
import { applicationOf } from './application.js';

const view = (name: string, ...decorators: string[]) =>
  `\n${decorators.map((each) => `@${each}\n`).join('')}def ${name}():\n    return 1\n`;
const viewClass = (header: string, ...members: string[]) =>
  `\nclass ${header}:\n${members.map((each) => `    def ${each}(self):\n        return 1\n`).join('')}`;

test('Flask', () => {
  const { uses } = applicationOf({
    'shop/app.py': `from flask import Flask

def create_app():
    app = Flask(__name__)
    from shop.orders import orders, stock
    app.register_blueprint(orders, url_prefix="/api")
    app.register_blueprint(stock)
    return app
`,
    'shop/orders.py': `orders = Blueprint("orders", __name__, url_prefix="/replaced")
stock = Blueprint("stock", __name__, url_prefix="/stock")
${view('show', 'orders.route("/orders/<int:id>")', 'login_required')}
${view('save', 'orders.route("/orders", methods=["POST", "put"])', 'orders.get("/new")')}
${view('count', 'stock.delete("/")')}
${view('fill_up', 'stock.cli.command()')}
${view('plain')}
${viewClass('Shelf(MethodView)', 'get', 'post')}
stock.add_url_rule("/plain", view_func=plain)
stock.add_url_rule("/shelf", view_func=Shelf.as_view("shelf"))
`,
  });
  expect(uses).toEqual({
    show: 'GET /api/orders/{id}',
    save: 'POST /api/orders, PUT /api/orders, GET /api/new',
    count: 'DELETE /stock/',
    fill_up: 'command stock fill-up',
    plain: 'GET /stock/plain',
    Shelf: 'GET /stock/shelf, POST /stock/shelf',
  });
});

test('FastAPI', () => {
  const { uses } = applicationOf({
    'shop/config.py': 'class Settings:\n    API: str = "/v1"\n\nsettings = Settings()\n',
    'shop/main.py': `from shop import items
from shop.config import settings

api = APIRouter()
api.include_router(items.router)
app = FastAPI()
app.include_router(api, prefix=settings.API)
app.include_router(items.hidden, prefix=secret())
`,
    'shop/items.py': `router = APIRouter(prefix="/items")
hidden = APIRouter()
${view('read', 'router.get("")')}
${view('change', 'router.patch(path="/{name:path}")')}
${view('peek', 'hidden.get("/peek")')}`,
  });
  expect(uses).toEqual({ read: 'GET /v1/items', change: 'PATCH /v1/items/{name}', peek: 'GET …/peek' });
});

test('Starlette', () => {
  const { uses } = applicationOf({
    'shop/app.py': `${view('home')}${view('join')}${view('chat')}
app = Starlette(routes=[
    Route("/", home),
    Mount("/users", routes=[Route("/{id:int}", endpoint=join, methods=["POST"])]),
    WebSocketRoute("/chat", chat),
])
`,
  });
  expect(uses).toEqual({ home: 'GET /', join: 'POST /users/{id}', chat: '/chat' });
});

test('Django and its REST framework', () => {
  const { uses } = applicationOf({
    'site/urls.py': 'urlpatterns = [path("shop/", include("shop.urls"))]\n',
    'shop/urls.py': `from . import views

router = SimpleRouter()
router.register("tags", views.Tags, basename="tag")
urlpatterns = [
    path("", views.index),
    re_path(r"^pay/(?P<year>[0-9]{4})/$", views.pay),
    path("cart/", include([path("<int:pk>/", login_required(views.Cart.as_view()))])),
    path("api/", include(router.urls)),
]
urlpatterns.append(path("edit/", views.Edit.as_view()))
`,
    'shop/views.py': `${view('index')}${view('pay', 'require_POST')}
${viewClass('Cart(View)', 'get', 'delete')}
${viewClass('Edit(FormView)', 'post')}
${viewClass('Tags(mixins.ListModelMixin, GenericViewSet)', 'destroy')}
    @action(detail=True, methods=["post"], url_path="re-name")
    def rename(self):
        return 1
`,
    'shop/admin.py': `${view('tasks')}\ndef get_urls():\n    return [path("tasks/", tasks)]\n`,
    'shop/management/commands/restock.py': viewClass('Command(BaseCommand)', 'handle'),
  });
  expect(uses).toEqual({
    'Tags.rename': 'POST /shop/api/tags/{pk}/re-name/',
    index: '/shop/',
    pay: 'POST /shop/pay/{year}/',
    Cart: 'GET /shop/cart/{pk}/, DELETE /shop/cart/{pk}/',
    Edit: '/shop/edit/',
    Tags: 'GET /shop/api/tags/, DELETE /shop/api/tags/{pk}/, POST /shop/api/tags/{pk}/re-name/',
    tasks: '…/tasks/',
    Command: 'command restock',
  });
});

test('a management command is called after its file', () => {
  const files = { 'shop/management/commands/restock.py': viewClass('Command(BaseCommand)', 'handle') };
  const { ranked } = applicationOf(
    { ...files, 'shop/views.py': view('other') },
    { test_it: ['Command.handle'], test_else: ['other'] },
  ).select();
  expect(ranked.map(({ name }) => name)).toEqual(['restock']);
});

test('click and Typer', () => {
  const { uses } = applicationOf({
    'shop/cli.py': `${view('cli', 'click.group()')}${view('db', 'cli.group()')}
${view('drop_all', 'db.command()', 'click.option("--yes")')}
${view('show', 'cli.command(name="list")')}
${view('sync', 'click.command()')}
cli.add_command(sync, "pull")
`,
    'shop/typed.py': `app = typer.Typer()
users = typer.Typer()
app.add_typer(users, name="users")
${view('add_one', 'users.command()')}${view('version', 'app.command("about")')}`,
  });
  expect(uses).toMatchObject({
    drop_all: 'command db drop-all',
    show: 'command list',
    sync: 'command pull',
    add_one: 'command users add-one',
    version: 'command about',
  });
});

test('argparse', () => {
  const { uses } = applicationOf({
    'shop/cli.py': `${['add', 'prune', 'stop', 'show', 'wipe', 'log'].map((name) => view(name)).join('')}
def main():
    sub = ArgumentParser().add_subparsers(dest="command")
    p = sub.add_parser("add")
    p.set_defaults(func=add)
    p = sub.add_parser("remote")
    inner = p.add_subparsers()
    q = inner.add_parser("prune")
    q.set_defaults(func=prune)
    sub.add_parser("halt").set_defaults(func=stop)
    sub.add_parser("list")
    sub.add_parser("clear")
    if args.command == "list":
        return show()
    elif args.format == "json":
        log()
    match args.command:
        case "clear":
            wipe()
`,
  });
  expect(uses).toEqual({
    add: 'command add',
    prune: 'command remote prune',
    stop: 'command halt',
    show: 'command list',
    wipe: 'command clear',
  });
});

test('a path that a class is given, or a command that is run, makes no route or command', () => {
  const { uses } = applicationOf({
    'shop/files.py': `${viewClass('Path', 'read')}${viewClass('Line', 'split')}
def clean(shell):
    for folder in [Path("/tmp")]:
        shell.run_command(Line(folder))
`,
  });
  expect(uses).toEqual({ Path: 'handler Path', Line: 'handler Line' });
});

test('a route takes what only it uses, and the login would leave no test to guard the rest', () => {
  const buying = Array.from({ length: 5 }, (_, n) => [
    [`test_buy_${n}`, ['login', 'buy', 'price', 'user']],
    [`test_sell_${n}`, ['login', 'sell', 'user']],
  ]);
  const { ranked, refused } = applicationOf(
    {
      'shop/app.py': `${view('user')}${view('price')}${view('login', 'app.post("/login")')}
@app.post("/buy")
def buy():
    return price() + user()

@app.post("/sell")
def sell():
    return user()
`,
    },
    { ...Object.fromEntries(buying.flat()), test_login: ['login'] },
  ).select();
  const buy = ranked.find(({ name }) => name === 'buy');
  expect(buy?.outermost.map(({ name }) => name)).toEqual(['price', 'buy']);
  expect(buy?.about.map(({ id }) => id.split('::')[1])).toEqual([0, 1, 2, 3, 4].map((n) => `test_buy_${n}`));
  expect(refused.find(({ candidate }) => candidate.name === 'login')?.refusal.reason).toBe('whole-project');
});
