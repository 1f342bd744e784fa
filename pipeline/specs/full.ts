import { groupBy } from '../../collections.js';
import type { Graph, Node } from '../graph/graph.js';
import { bySourceOrder } from '../select/candidate.js';

export function writeFullSpec({ codebase }: Graph, title: string, required: ReadonlySet<Node>): string {
  const files = [...groupBy([...required].sort(bySourceOrder), ({ file }) => file)].map(([file, nodes]) => {
    const entries = nodes.map((node) => {
      const { signatures, documentation } = codebase.outline(node.id);
      return [
        `### \`${node.name}\``,
        `\`\`\`python\n${signatures.join('\n')}\n\`\`\``,
        documentation ?? [],
      ].flat();
    });
    return [`## \`${file}\``, ...entries.flat()];
  });
  return `${[`# ${title}`, ...files.flat()].join('\n\n')}\n`;
}
