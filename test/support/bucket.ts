import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { AwsClient } from 'aws4fetch';

const KEYS = { accessKeyId: 'lab', secretAccessKey: 'only-for-tests' };

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** A SeaweedFS of its own, on loopback, with one bucket. */
export async function startBucket() {
  const folder = mkdtempSync(join(tmpdir(), 'leafgrade-bucket-'));
  const credentials = [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }];
  const identities = [{ name: 'lab', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }];
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
  const ports = await freePorts(8);
  const listening = ['s3', 'master', 'volume', 'filer'].flatMap((part, at) => [
    `-${part}.port=${ports[2 * at]}`,
    `-${part}.port.grpc=${ports[2 * at + 1]}`,
  ]);
  const options = `-s3 -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock -filer.localSocket=filer.sock
    -ip=127.0.0.1 -dir=. -master.telemetry=false -master.volumeSizeLimitMB=1024 -volume.minFreeSpace=50MiB`;
  const weed = spawn('weed', ['server', ...options.split(/\s+/), ...listening], {
    cwd: folder,
    stdio: 'ignore',
  });
  const exited = once(weed, 'exit');
  const url = `http://127.0.0.1:${ports[0]}/leaves`;
  const client = new AwsClient({ ...KEYS, service: 's3', retries: 0 });
  const put = (path, body) =>
    client.fetch(url + path, { method: 'PUT', body }).then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await put('').then(() => put('/ready', 'yes')))) {
    if (weed.exitCode !== null) throw new Error('SeaweedFS did not start.');
    await setTimeout(300);
  }
  return {
    port: ports[0],
    /** The settings for a folder in the bucket, perhaps by way of another port. */
    env: (name, port = ports[0]) => ({
      LEAFGRADE_BUCKET: `http://127.0.0.1:${port}/leaves/${name}`,
      AWS_ACCESS_KEY_ID: KEYS.accessKeyId,
      AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey,
    }),
    async stop() {
      weed.kill('SIGKILL');
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
