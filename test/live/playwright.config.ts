import { defineConfig } from '@playwright/test';

// A real model on two cores reads about 25 tokens a second, and may have to be downloaded first.
export default defineConfig({
  outputDir: '../../test-results',
  timeout: 30 * 60_000,
  expect: { timeout: 8 * 60_000 },
  workers: 1,
  reporter: 'list',
});
