import { startWorker } from '#api';
import { closeOnSignal, whereaboutsOf } from './process.ts';

export async function work({ data, cores }: { data: string; cores?: number }): Promise<void> {
  closeOnSignal(await startWorker({ ...whereaboutsOf(data), cores }));
  console.log('Grading what is uploaded. Ctrl-C finishes the photos in hand, and stops.');
}
