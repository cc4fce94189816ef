import { expect, test } from 'vitest';
import { getNetworkScope } from '../../../src/main/net/network-scope.ts';

const HOSTS_BY_SCOPE = {
  loopback: 'localhost LOCALHOST. app.localhost 127.8.0.1 0x7f.1 0.0.0.0 [::1] [::ffff:127.0.0.1]',
  private: `10.0.0.7 192.168.1.20 172.31.0.2 [fd00::7] [fe80::1] [::ffff:10.0.0.7] nas nas.local
    100.64.0.1 100.127.255.254 gpu.tail1234.ts.net host.docker.internal`,
  public: `172.32.0.2 100.128.0.1 10.0.0.7.test 127.0.0.1.test localhost.test [2001:db8::1]
    posts.net invalid:port`,
};

test.each(Object.entries(HOSTS_BY_SCOPE))('%s hosts are recognized', (scope, hosts) => {
  for (const host of hosts.split(/\s+/))
    expect(getNetworkScope(`http://${host}`), host).toBe(scope);
});
