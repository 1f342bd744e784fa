import { describe, expect, test } from 'vitest';
import { sidesOf } from '../../extractors/python/edit/project.js';
import { applicationOf } from './application.js';

const VIEWS = 'def home():\n    return 1\n\n\ndef pay():\n    return 2\n';
const WITHOUT_PAY = 'def home():\n    return 1\n';
const STUBBED = 'def home():\n    return 1\n\n\ndef pay():\n    raise NotImplementedError\n';

const GOING = {
  'a row of a table, with its comment and its imports': `
-from auth import login_required
-from shop.views import home, pay
+from shop.views import home
 
 urlpatterns = [
     path("", home),
-    # Paying
-    path(
-        "pay/", login_required(pay), name="pay"
-    ),
 ]
`,
  'an item among others on its line': `
 from shop import views
 
-routes = [Route("/", views.home), Route("/pay", views.pay)]
+routes = [Route("/", views.home)]
`,
  'the only rows of a table, which stays': `
-from shop.views import pay
-
-urlpatterns = [
-    path("pay/", pay),
-    path("checkout/", pay),
-]
+urlpatterns = []
`,
  'a statement, with the condition around it': `
-from conf import DEBUG
 from shop import views
 
 urlpatterns = [path("", views.home)]
-if DEBUG:
-    urlpatterns.append(path("pay/", views.pay))
`,
  'a call in a factory': `
-from shop.views import home, pay
+from shop.views import home
 
 
 def create_app():
     """Serves home and pay."""
     app = Flask(__name__)
     app.add_url_rule("/", view_func=home)
-    app.add_url_rule("/pay", view_func=pay)
     return app
`,
  'the only call of a function': `
-from shop.views import pay
-
-
 def add_routes(app):
-    app.add_url_rule("/pay", view_func=pay)
+    pass
`,
  'a subparser, with its options': `
-from pathlib import Path
-
 from shop import views
 
 
 def parser(sub):
-    p = sub.add_parser("pay")
-    group = p.add_mutually_exclusive_group()
-    group.add_argument("--card", type=Path)
-    p.set_defaults(func=views.pay)
-    add_common_options(p)
-
     p = sub.add_parser("home")
     p.set_defaults(func=views.home)
`,
  'a subparser at the top of a module': `
 from shop import views
 
 first = sub.add_parser("home")
 first.set_defaults(func=views.home)
-
-second = sub.add_parser("pay")
-second.add_argument("amount")
-second.set_defaults(func=views.pay)
`,
};

test.each(Object.entries(GOING))('the cut takes %s', (_, listing) => {
  const { before, after } = sidesOf(listing);
  const { cut } = applicationOf({ 'shop/views.py': VIEWS, 'shop/urls.py': before });
  expect(cut('pay')).toEqual({ 'shop/views.py': WITHOUT_PAY, 'shop/urls.py': after });
});

test('a module of views goes with its last view', () => {
  const { cut } = applicationOf({
    'shop/views.py': VIEWS,
    'shop/urls.py':
      'from shop import views\n\nurlpatterns = [\n    path("", views.home),\n    path("pay", views.pay),\n]\n',
  });
  expect(cut('home', 'pay')).toEqual({ 'shop/views.py': null, 'shop/urls.py': 'urlpatterns = []\n' });
});

describe('a view stays registered, as a stub', () => {
  const urls = 'from shop import views\n\nurlpatterns = [path("pay/", views.pay, name="checkout")]\n';
  test.each(
    Object.entries<Record<string, string>>({
      'where a template links to it': { 'shop/urls.py': urls, 'shop/base.html': "{% url 'shop:checkout' %}" },
      'where other code redirects to it': {
        'shop/urls.py': urls,
        'shop/cart.py': 'def done():\n    return redirect("checkout")\n',
      },
      'where its table uses it in another way too': {
        'shop/urls.py':
          'from shop import views\n\nurlpatterns = [path("pay/", views.pay)] + extra(views.pay)\n',
      },
      'where a factory imports it for itself': {
        'shop/urls.py':
          'def add(app):\n    from shop import views\n    app.add_url_rule("/pay", view_func=views.pay)\n',
      },
      'where other subcommands hang on its parser': {
        'shop/urls.py': `from shop import views

def parser(sub):
    p = sub.add_parser("pay")
    p.set_defaults(func=views.pay)
    p.add_subparsers().add_parser("later")
`,
      },
    }),
  )('%s', (_, files) => {
    expect(applicationOf({ 'shop/views.py': VIEWS, ...files }).cut('pay')).toEqual({
      'shop/views.py': STUBBED,
    });
  });

  test('but not for a link in its own template', () => {
    const { cut } = applicationOf({
      'shop/views.py': VIEWS.replace('return 2', 'return render("pay.html")'),
      'shop/urls.py': urls,
      'shop/templates/pay.html': "{% url 'checkout' %}",
    });
    expect(cut('pay')).toEqual({
      'shop/views.py': WITHOUT_PAY,
      'shop/urls.py': 'urlpatterns = []\n',
      'shop/templates/pay.html': null,
    });
  });
});

test('a parent command does not join a feature that only has its name', () => {
  const cli = `import click
from tool.config import load_profile

@click.group()
def main(): ...

@main.group()
def profile(): ...

@profile.command()
def show():
    print(load_profile())
`;
  const config = 'def profiles():\n    return 1\n\n\ndef load_profile():\n    return profiles()\n';
  const { ranked, refused } = applicationOf(
    { 'tool/__init__.py': '', 'tool/cli.py': cli, 'tool/config.py': config },
    {
      test_profiles: ['profiles'],
      test_show: ['main', 'profile', 'show', 'load_profile', 'profiles'],
      test_main: ['main'],
    },
  ).select();
  const features = [...ranked, ...refused.map(({ candidate }) => candidate)]
    .filter(({ anchor }) => anchor.seeds.every(({ name }) => name === 'profiles'))
    .map(({ removed }) => [...removed].map(({ name }) => name));
  expect(features).not.toEqual([]);
  expect(features.flat()).not.toContain('profile');
});
