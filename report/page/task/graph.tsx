import {
  type EdgeLabel,
  type GraphLabel,
  Graph as Layout,
  layout,
  type NodeLabel,
  type Point,
} from '@dagrejs/dagre';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ConstraintGraph } from '../../data.js';

/** Of the 12-pixel monospace font. */
const CHARACTER_WIDTH = 7.3;
const NODE_HEIGHT = 28;

interface Drawing {
  width: number;
  top: number;
  height: number;
  boxes: (Point & { id: string; written: boolean; width: number })[];
  arrows: Point[][];
}

/** A node is named `file` or `file::Class`, and the last part is what tells it from its neighbours. */
function label(id: string): string {
  return id.split('::').at(-1) ?? id;
}

function arrange({ nodes, edges }: ConstraintGraph): Drawing {
  const graph = new Layout<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'LR', nodesep: 12, ranksep: 90, marginx: 4, marginy: 4 });
  // Nodes go by number, since the layout keeps them in plain objects, where a name such as `constructor` is taken.
  const keys = new Map(nodes.map(({ id }, index) => [id, `${index}`]));
  const widthOf = (id: string): number => label(id).length * CHARACTER_WIDTH + 20;
  for (const [id, key] of keys) graph.setNode(key, { width: widthOf(id), height: NODE_HEIGHT });
  for (const edge of edges) {
    const [from, to] = edge.map((id) => keys.get(id));
    if (from && to) graph.setEdge(from, to, {});
  }
  layout(graph);
  const boxes = nodes.map((node) => {
    const { x = 0, y = 0 } = graph.node(keys.get(node.id) ?? '');
    return { ...node, x, y, width: widthOf(node.id) };
  });
  const arrows = graph.edges().map((edge) => {
    const [start, ...rest] = graph.edge(edge).points ?? [];
    const from = boxes[Number(edge.v)];
    if (!start || !from || (rest[0]?.x ?? 0) < from.x) return start ? [start, ...rest] : [];
    // From the box's side, and level until it is clear of the wider boxes in its column.
    const column = boxes.filter(({ x }) => x === from.x).map(({ width }) => width);
    return [
      { x: from.x + from.width / 2, y: from.y },
      { x: from.x + Math.max(...column) / 2 + 8, y: from.y },
      ...rest,
    ];
  });
  // The layout's own size leaves out arrows that go around the boxes.
  const { width = 0, height = 0 } = graph.graph();
  const levels = arrows.flat().map(({ y }) => y);
  const top = Math.min(0, ...levels) - 2;
  return { width, top, height: Math.max(height, ...levels) + 2 - top, boxes, arrows };
}

/** Rounds each bend, from the middle of one leg to the middle of the next. */
function curve(points: readonly Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return `${before ? 'L' : 'M'}${x},${y}`;
    return `L${(before.x + x) / 2},${(before.y + y) / 2} Q${x},${y} ${(x + after.x) / 2},${(y + after.y) / 2}`;
  });
  return steps.join(' ');
}

export function Graph({ graph }: { graph: ConstraintGraph }): VNode {
  const { width, top, height, boxes, arrows } = useMemo(() => arrange(graph), [graph]);
  return (
    <figure class="graph">
      <div class="scroll">
        <svg
          viewBox={`0 ${top} ${width} ${height}`}
          style={{ width: `clamp(${width * 0.7}px, 100%, ${width}px)` }}
          role="img"
          aria-label="The task's graph"
        >
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="7"
            markerHeight="7"
            orient="auto"
          >
            <path d="M0,0 L8,4 L0,8 z" />
          </marker>
          {arrows.map((points, index) => (
            <path key={index} class="edge" d={curve(points)} marker-end="url(#arrow)" />
          ))}
          {boxes.map(({ id, written, x, y, width }) => (
            <g key={id} class={written ? 'written' : ''} transform={`translate(${x},${y})`}>
              <title>{id}</title>
              <rect x={-width / 2} y={-NODE_HEIGHT / 2} width={width} height={NODE_HEIGHT} rx="6" />
              <text>{label(id)}</text>
            </g>
          ))}
        </svg>
      </div>
      <figcaption class="note">
        An arrow leads from code to what it needs. The solution writes the filled boxes; the dashed ones stay.
      </figcaption>
    </figure>
  );
}
