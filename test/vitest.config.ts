import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    setupFiles: ['test/support/seed.ts'],
    // Disables host detection, which would probe the developer's own LM Studio and llama-server.
    env: { SATCHEL_DETECT_HOSTS: '' },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 3,
    // No test mocks a module, and loading the engine once for each worker is much quicker.
    isolate: false,
    unstubEnvs: true,
  },
});
