import type { ReactNode } from 'react';
import { DEFAULT_REGISTRY, parseRegistryUrl } from '../../../shared/registry-url.ts';
import type { Settings } from '../../../shared/settings.ts';
import { useSettings } from '../../state/settings.ts';
import { TextSetting } from './setting-rows.tsx';

function parseStepLimit(text: string): Partial<Settings> | string {
  const stepLimit = Number(text);
  const isValid = Number.isInteger(stepLimit) && stepLimit >= 1 && stepLimit <= 200;
  return isValid ? { stepLimit } : 'From 1 to 200.';
}

function parseRegistrySetting(registryUrl: string): Partial<Settings> | string {
  return parseRegistryUrl(registryUrl) ? { registryUrl } : 'That is not a web address.';
}

export function StepLimitSetting(): ReactNode {
  return (
    <TextSetting
      label="Step limit"
      hint="Rounds of tool calls before a reply asks whether to go on."
      inputMode="numeric"
      className="w-24 shrink-0"
      savedText={String(useSettings().stepLimit)}
      parse={parseStepLimit}
    />
  );
}

export function RegistrySetting(): ReactNode {
  return (
    <TextSetting
      label="Registry address"
      hint="Discover searches it for servers."
      placeholder={DEFAULT_REGISTRY}
      className="w-1/2 shrink-0"
      savedText={useSettings().registryUrl}
      parse={parseRegistrySetting}
    />
  );
}
