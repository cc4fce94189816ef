const collator = new Intl.Collator('en', { numeric: true });

/** What installing `version` over `installedVersion` does. A prerelease precedes its release. */
export function getInstallAction(version: string, installedVersion?: string): string {
  if (installedVersion === undefined) return 'Install';
  const [next = [], installed = []] = [version, installedVersion].map((text) =>
    /^v?([^-+]*)(-[^+]*)?/.exec(text)?.slice(1),
  );
  const order =
    collator.compare(next[0] ?? '', installed[0] ?? '') ||
    collator.compare(next[1] ?? 'release', installed[1] ?? 'release');
  if (order === 0) return 'Reinstall';
  return order > 0 ? 'Update' : 'Downgrade';
}
