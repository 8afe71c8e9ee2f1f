import { existsSync } from 'node:fs';
import { Command, Option } from 'commander';
import { shippedModelPath } from '#inference';
import { loadModel } from '../../packages/inference/src/model/networks.ts';
import { measureWith } from './bench.ts';
import { composedLeaves } from './composed-leaves.ts';
import { composedTrays } from './composed-trays.ts';
import { DATA, type Split } from './data.ts';
import { diagnosis, otherLab } from './diagnosis.ts';
import { lighting } from './lighting.ts';
import { healthy, masks } from './masks.ts';
import { realTrays } from './real-trays.ts';
import { Scoreboard } from './scoreboard.ts';

const PARTS = {
  masks,
  healthy,
  composedLeaves,
  composedTrays,
  realTrays,
  lighting,
  diagnosis,
  otherLab,
};

const program = new Command('bench:accuracy')
  .addOption(
    new Option('--split <name>', 'choose models on validation; report on test')
      .choices(['test', 'validation'])
      .default('test'),
  )
  .addOption(new Option('--only <parts...>').choices(Object.keys(PARTS)))
  .option('--model <file>', 'a model other than the shipped one')
  .parse();
const options = program.opts<{ split: Split; only?: string[]; model?: string }>();
if (!existsSync(DATA))
  program.error(`This needs the public data sets in ${DATA}. See docs/training.md.`);

const model = await loadModel(options.model ?? shippedModelPath());
console.log(`Model ${model.sha256.slice(0, 12)}, ${options.split} split.\n`);
const bench = { split: options.split, model, measure: measureWith(model), board: new Scoreboard() };
for (const [name, part] of Object.entries(PARTS)) {
  if (options.only?.includes(name) ?? true) await part(bench);
}
console.log(`\n${bench.board.details.join('\n')}\n\nTargets missed: ${bench.board.missed.length}.`);
