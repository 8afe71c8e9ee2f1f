import { setTimeout } from 'node:timers/promises';
import { counted } from '#grading';
import { connect } from './connect.ts';

interface Example {
  id: string;
  progress: { queued: number; graded: number };
}

const FIELDS = '{ id progress { queued graded } }';

export async function demo({ data }: { data: string }): Promise<void> {
  const client = await connect({ data });
  try {
    console.error('Drawing and grading the example trial...');
    let { example } = await client.ask<{ example: Example }>(
      `mutation { example: createExampleTrial ${FIELDS} }`,
    );
    while (example.progress.queued > 0) {
      await setTimeout(250);
      const query = `query ($id: ID!) { example: experiment(id: $id) ${FIELDS} }`;
      ({ example } = await client.ask<{ example: Example }>(query, { id: example.id }));
    }
    const where = client.shared
      ? `Open ${client.url}/experiment/?id=${example.id}`
      : `To see it, run: leafgrade serve --data "${data}"`;
    console.log(`Graded ${counted(example.progress.graded, 'generated photo')}. ${where}`);
  } finally {
    await client.close();
  }
}
