import { Tabs as BaseTabs } from '@base-ui/react/tabs';
import type { ReactNode } from 'react';

interface TabsProps<Id extends string> {
  label: string;
  tabs: { id: Id; label: string; count?: number; content: ReactNode }[];
  /** Pass `value` and `onChange` to control the selected tab. */
  value?: Id;
  onChange?: (id: Id) => void;
}

/** Only the open tab's content is mounted. */
export function Tabs<Id extends string>(props: TabsProps<Id>): ReactNode {
  const { label, tabs, value, onChange } = props;
  return (
    <BaseTabs.Root
      defaultValue={tabs[0]?.id}
      value={value}
      onValueChange={(id: Id) => onChange?.(id)}
    >
      <BaseTabs.List aria-label={label} activateOnFocus className="flex gap-5 border-b">
        {tabs.map((tab) => (
          <BaseTabs.Tab
            key={tab.id}
            value={tab.id}
            className="-mb-px flex h-9 items-center gap-1.5 border-b-2 border-transparent font-medium whitespace-nowrap text-muted hover:text-ink data-active:border-accent data-active:text-ink"
          >
            {tab.label}
            {tab.count !== undefined && (
              <span className="text-xs font-normal text-muted tabular-nums">{tab.count}</span>
            )}
          </BaseTabs.Tab>
        ))}
      </BaseTabs.List>
      {tabs.map((tab) => (
        <BaseTabs.Panel key={tab.id} value={tab.id} className="mt-4 rounded-md">
          {tab.content}
        </BaseTabs.Panel>
      ))}
    </BaseTabs.Root>
  );
}
