import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../../test-results',
  timeout: 5 * 60_000,
  expect: { timeout: 40_000 },
  workers: 1,
  reporter: 'list',
});
