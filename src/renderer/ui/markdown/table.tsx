import type { Tokens } from 'marked';
import { memo, type ReactNode } from 'react';
import { getTextDirection } from './direction.ts';
import { Inline } from './inline.tsx';

const ROW_GROUP_SIZE = 40;

interface RowProps {
  cells: Tokens.TableCell[];
}

function haveSameCells(before: RowProps, after: RowProps): boolean {
  return (
    before.cells.length === after.cells.length &&
    before.cells.every(({ text, align }, index) => {
      return text === after.cells[index]?.text && align === after.cells[index].align;
    })
  );
}

const Row = memo(function Row({ cells }: RowProps): ReactNode {
  return (
    <tr>
      {cells.map(({ text, header, align }, index) => {
        const Cell = header && text ? 'th' : 'td';
        return (
          <Cell key={index} style={align ? { textAlign: align } : undefined}>
            <Inline text={text} />
          </Cell>
        );
      })}
    </tr>
  );
}, haveSameCells);

/** Estimates column widths, in characters, from the first group of rows. */
function getColumnWidths({ header, rows }: Tokens.Table): number[] {
  return header.map(({ text }, column) => {
    const lengths = rows.slice(0, ROW_GROUP_SIZE).map((cells) => cells[column]?.text.length ?? 0);
    return Math.min(Math.max(text.length, ...lengths), 40) + 6;
  });
}

export function Table({ token }: { token: Tokens.Table }): ReactNode {
  const { header, rows } = token;
  const groups = Array.from({ length: Math.ceil(rows.length / ROW_GROUP_SIZE) }, (_, index) =>
    rows.slice(index * ROW_GROUP_SIZE, (index + 1) * ROW_GROUP_SIZE),
  );
  // A long table has fixed columns, or one wider cell would lay out every row again.
  const widths = groups.length > 1 ? getColumnWidths(token) : [];
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard
    <div className="markdown-table" tabIndex={0}>
      <table dir={getTextDirection(token.raw)} data-fixed={widths.length > 0 || undefined}>
        <colgroup>
          {widths.map((width, index) => (
            <col key={index} style={{ width: `${width * 0.8}ch` }} />
          ))}
        </colgroup>
        <thead>
          <Row cells={header} />
        </thead>
        {groups.map((group, position) => (
          <tbody key={position}>
            {group.map((cells, index) => (
              <Row key={index} cells={cells} />
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}
