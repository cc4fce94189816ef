import type { BranchEntry } from '../../../shared/chat.ts';
import type { Database } from '../database/database.ts';

export interface MessageNode {
  id: string;
  parentId: string | null;
}

/** The tree of a chat, oldest first, read from one index. */
export function loadMessageNodes(db: Database, chatId: string): MessageNode[] {
  return db.all<MessageNode>(
    'SELECT id, parent_id AS parentId FROM messages WHERE chat_id = ? ORDER BY key',
    chatId,
  );
}

/** From the root to `leafId`. Parents precede their children, so one pass finds them. */
export function getPathTo<Node extends MessageNode>(
  nodes: readonly Node[],
  leafId: string | null,
): Node[] {
  const path: Node[] = [];
  let nextId = leafId;
  for (const node of nodes.toReversed()) {
    if (node.id !== nextId) continue;
    path.push(node);
    nextId = node.parentId;
  }
  return path.reverse();
}

export function getBranchTo(nodes: readonly MessageNode[], leafId: string | null): BranchEntry[] {
  const path = getPathTo(nodes, leafId);
  if (path.length === nodes.length) return path.map(({ id }) => ({ id }));

  const children = new Map<string | null, string[]>(path.map(({ parentId }) => [parentId, []]));
  for (const { id, parentId } of nodes) children.get(parentId)?.push(id);
  return path.map(({ id, parentId }) => {
    const siblingIds = children.get(parentId) ?? [];
    return siblingIds.length > 1 ? { id, siblingIds } : { id };
  });
}

/**
 * The leaf to display for `messageId`: that of the most recently displayed branch through it, or
 * else of the newest. Undefined if `nodes` has no such message.
 */
export function findLeaf(
  nodes: readonly MessageNode[],
  messageId: string,
  previousLeafIds: readonly string[],
): string | undefined {
  const subtreeIds = listSubtreeIds(nodes, messageId);
  const candidateIds = new Set(subtreeIds);
  const previousId = previousLeafIds.findLast((id) => candidateIds.has(id));
  return (previousId ? listSubtreeIds(nodes, previousId) : subtreeIds).at(-1);
}

/** `rootId` and its descendants, oldest first. */
function listSubtreeIds(nodes: readonly MessageNode[], rootId: string): string[] {
  const ids = new Set<string>();
  for (const { id, parentId } of nodes) {
    if (id === rootId || (parentId !== null && ids.has(parentId))) ids.add(id);
  }
  return [...ids];
}
