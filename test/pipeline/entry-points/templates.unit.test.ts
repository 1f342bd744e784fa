import { expect, test } from 'vitest';
import { templateSyntax } from '../../../extractors/python/settings/template-syntax.js';
import { judgeLeak } from '../../../pipeline/gates/leak.js';
import { treeOf } from '../../support/git-fixtures.js';
import { applicationOf } from './application.js';

const PAGE = `{% extends "base.html" %}
{# {{ unused }} #}
{% block body %}
  <h1 class="title {% if wide %}wide{% endif %}">Your   basket</h1>
  <script>let a = 1 < 2;</script>
  {%- for item in items %}<a href="{% url 'shop:item' item.id %}">{{ item.name|title }}</a>{% endfor %}
  {% include 'total.html' %}
{% endblock %}
`;

test("a template's parts are what it shows, without its markup, scripts and comments", () => {
  const parts = templateSyntax.partsOf(PAGE).filter(({ kind }) => kind !== 'structure');
  expect(parts.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'layout base.html',
    'wording wide',
    'wording Your basket',
    'loop item in items',
    'link shop:item',
    'value item.name|title',
    'partial total.html',
  ]);
});

test.each([
  ['shop/templates/cart/page.html', true],
  ['app/email-templates/reset.txt', true],
  ['deploy/nginx.conf.j2', true],
  ['shop/templates/__init__.py', false],
  ['shop/static/page.html', false],
])('whether %s is a template', (file, expected) => {
  expect(templateSyntax.isTemplate(file)).toBe(expected);
});

test('a copy of a removed template is a leak', () => {
  const { codebase } = applicationOf({ 'shop/views.py': '' });
  const hidden = { codebase, functions: [], tests: [], templates: [{ file: 'page.html', content: PAGE }] };
  const workspace = treeOf({ 'docs/old.html': PAGE });
  const { gate } = judgeLeak(hidden, { workspace, specs: {}, installedCopies: new Map() });
  expect(gate).toMatchObject({ status: 'failed', summary: 'docs/old.html has a copy of page.html' });
});
