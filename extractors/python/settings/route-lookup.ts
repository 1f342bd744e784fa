import { posix } from 'node:path';
import type { RouteLookup } from '../../seam/conventions.js';

export const routeLookup: RouteLookup = {
  // As in `url_for("posts.get")` and `{% url 'shop:cart' %}`.
  call: /(?:url|reverse|redirect|view_?name|endpoint)\w*[\s(=]+["']([\w:.-]+)["']/gi,
  // A route has the name that it is registered under, or else its function's. A router adds endings such as `-list`.
  means(text, { name, file, group, given }) {
    const sought = text.slice(text.lastIndexOf(':') + 1);
    if (given.length > 0) return given.some((each) => sought === each || sought.startsWith(`${each}-`));
    return ['', '.', `${group}.`, `${posix.parse(file).name}.`].some((prefix) => sought === prefix + name);
  },
};
