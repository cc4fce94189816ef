import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { type CommandId, getShortcut } from '../../../shared/commands.ts';
import { runCommand } from '../../state/commands.ts';
import { IconButton } from '../../ui/button.tsx';
import { Kbd } from '../../ui/kbd.tsx';

interface NavItemProps {
  command: CommandId;
  label: string;
  icon: LucideIcon;
  current?: boolean;
  /** The icon alone, for the collapsed sidebar. */
  compact: boolean;
  /** An indicator at the end of the row. */
  children?: ReactNode;
}

export function NavItem(props: NavItemProps): ReactNode {
  const { command, label, icon: Icon, current, compact, children } = props;
  const shortcut = getShortcut(command);
  const control = {
    'aria-current': current ? ('page' as const) : undefined,
    onClick: () => runCommand(command),
  };

  if (compact) {
    const className = clsx(current && 'bg-selected');
    return <IconButton {...control} {...{ label, shortcut, className }} icon={Icon} />;
  }
  return (
    <button
      type="button"
      {...control}
      className={clsx(
        'group flex h-8 items-center gap-2 rounded-md px-2 font-medium -outline-offset-2',
        current ? 'bg-selected' : 'hover:bg-hover',
      )}
    >
      <Icon className={current ? 'text-accent' : 'text-muted'} />
      <span className="mr-auto">{label}</span>
      {children}
      {shortcut && (
        <span className="hidden group-hover:flex">
          <Kbd keys={shortcut} decorative />
        </span>
      )}
    </button>
  );
}
