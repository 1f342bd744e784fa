import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { carve } from '../support/extraction.js';
import { repositoryOf } from '../support/shop.js';
import { applyPatch, checkOut } from '../support/soundness.js';

const site = {
  'requirements.txt': 'Django>=4.2,<5\n',
  '.github/workflows/ci.yml': `jobs:
  test:
    env: { SITE_SECRET: for-tests }
    steps:
      - run: pip install -r requirements.txt && mkdir data
      - run: python manage.py test --settings=site_config.testing
`,
  'manage.py': `import sys
from django.core.management import execute_from_command_line

execute_from_command_line(sys.argv)
`,
  'site_config/__init__.py': '',
  'site_config/testing.py': `import os

SECRET_KEY = os.environ["SITE_SECRET"]
INSTALLED_APPS = ["notes"]
ROOT_URLCONF = "notes.urls"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "TEST": {"NAME": "data/test.sqlite3"}}}
`,
  'notes/__init__.py': '',
  'notes/models.py': `from django.db import models


class Note(models.Model):
    text = models.TextField()

    def __str__(self):
        return self.text
`,
  'notes/urls.py': `from django.urls import path

from notes import views

urlpatterns = [
    path("search/", views.search),
]
`,
  'notes/views.py': `from django.http import JsonResponse

from notes.models import Note


def search(request):
    """The notes that hold the text \`q\`, in the order of their texts."""
    notes = Note.objects.filter(text__icontains=request.GET.get("q", ""))
    return JsonResponse({"notes": sorted(note.text for note in notes)})
`,
  'notes/tests.py': `from django.test import TestCase

from notes.models import Note


class Notes(TestCase):
    def setUp(self):
        Note.objects.bulk_create([Note(text="tea"), Note(text="Milk")])

    def test_each_test_starts_afresh(self):
        self.assertEqual([str(note) for note in Note.objects.all()], ["tea", "Milk"])

    def test_all(self):
        self.assertEqual(self.client.get("/search/").json(), {"notes": ["Milk", "tea"]})

    def test_any_case(self):
        self.assertEqual(self.client.get("/search/?q=milk").json(), {"notes": ["Milk"]})

    def test_none(self):
        self.assertEqual(self.client.get("/search/?q=gin").json(), {"notes": []})
`,
};

test('a Django application that is no package gives a task, with the settings and steps of its CI', async () => {
  const carved = await carve(await repositoryOf(site, 'notes'), 'notes/views.py::search');
  expect(carved.leftOut).toEqual([]);
  expect(carved.task.fail_to_pass).toHaveLength(3);
  expect(carved.task.pass_to_pass).toEqual(['notes/tests.py::Notes::test_each_test_starts_afresh']);

  const workspace = await checkOut(carved);
  const own = ['python', 'manage.py', 'test', '--settings=site_config.testing'];
  const runOwn = () =>
    cli(['exec', carved.task.id, '--dataset', carved.dataset, '--workspace', workspace, '--', ...own]);
  applyPatch(carved, workspace, 'tests');
  expect((await runOwn()).stderr).toMatch(/^Ran 4 tests.*^FAILED \(\w+=3\)/ms);
  applyPatch(carved, workspace, 'gold');
  expect((await runOwn()).stderr).toMatch(/^Ran 4 tests.*^OK/ms);
});
