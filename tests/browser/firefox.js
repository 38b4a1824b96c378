// Debian's Firefox, which Playwright cannot drive, through Marionette: messages of JSON, each after its length and a colon.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { eventually } from './harness.js';

const preferences = (proxyPort) => ({
  'marionette.port': 0,
  'media.autoplay.default': 0,
  'app.update.disabledForTesting': true,
  'app.normandy.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'toolkit.telemetry.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  // Whatever else it would fetch goes to a proxy that hangs up. Loopback is never proxied.
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 1,
  'network.proxy.failover_direct': false,
  'network.proxy.allow_bypass': false,
  ...Object.fromEntries(['http', 'ssl'].flatMap((kind) => [[`network.proxy.${kind}`, '127.0.0.1'], [`network.proxy.${kind}_port`, proxyPort]])),
});

async function* messagesOf(socket) {
  let unread = Buffer.alloc(0);
  for await (const data of socket) {
    unread = Buffer.concat([unread, data]);
    for (let start; (start = unread.indexOf(':') + 1) > 0;) {
      const end = start + parseInt(unread.toString('latin1', 0, start), 10);
      if (unread.length < end) break;
      yield JSON.parse(unread.subarray(start, end));
      unread = unread.subarray(end);
    }
  }
}

/** Calls `use` with a function that sends a WebDriver command. */
export async function withFirefox(profile, use) {
  const proxy = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  mkdirSync(profile);
  writeFileSync(join(profile, 'user.js'), Object.entries(preferences(proxy.address().port)).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`).join(''));
  const child = spawn(process.env.FIREFOX ?? 'firefox-esr', ['--headless', '--marionette', '--no-remote', '--profile', profile],
    { stdio: 'ignore', detached: true, env: { ...process.env, HOME: profile, MOZ_CRASHREPORTER_DISABLE: '1' } });
  const ended = once(child, 'exit');
  try {
    const portFile = join(profile, 'MarionetteActivePort');
    const socket = connect(await eventually(() => existsSync(portFile) && Number(readFileSync(portFile, 'utf8'))), '127.0.0.1');
    const messages = messagesOf(socket.on('error', () => {}));
    await messages.next();
    const command = async (name, parameters) => {
      const text = JSON.stringify([0, 1, `WebDriver:${name}`, parameters]);
      socket.write(`${Buffer.byteLength(text)}:${text}`);
      const [, , error, result] = (await messages.next()).value;
      if (error) throw new Error(`${name}: ${error.message}`);
      return result?.value;
    };
    await command('NewSession', { timeouts: { script: 120_000 } });
    await use(command);
  } finally {
    process.kill(-child.pid, 'SIGKILL');
    await ended;
    proxy.close();
  }
}
