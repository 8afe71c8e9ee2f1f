import { existsSync } from 'node:fs';
import { Command, Option } from 'commander';
import { protocolNamed } from '#grading';
import { shippedModelPath } from '#inference';
import { loadModel } from '../../packages/inference/src/model/networks.ts';
import { adapting } from './adapting.ts';
import { apple } from './apple.ts';
import { measureWith } from './bench.ts';
import { composedLeaves } from './composed-leaves.ts';
import { composedTrays } from './composed-trays.ts';
import { DATA, type Split } from './data.ts';
import { diagnosis, otherLab } from './diagnosis.ts';
import { lighting } from './lighting.ts';
import { healthy, masks } from './masks.ts';
import { realTrays } from './real-trays.ts';
import { Scoreboard } from './scoreboard.ts';
import { twoDiseases } from './two-diseases.ts';

const PARTS = {
  masks,
  healthy,
  composedLeaves,
  composedTrays,
  realTrays,
  lighting,
  diagnosis,
  otherLab,
  adapting,
};
const APPLE_PARTS = { apple, twoDiseases };

const program = new Command('bench:accuracy')
  .addOption(
    new Option('--split <name>', 'choose models on validation; report on test')
      .choices(['test', 'validation'])
      .default('test'),
  )
  .addOption(new Option('--only <parts...>').choices(Object.keys({ ...PARTS, ...APPLE_PARTS })))
  .option('--model <file>', 'a model other than the shipped potato one')
  .option('--apple-model <file>', 'a model other than the shipped apple one')
  .parse();
const options = program.opts<{
  split: Split;
  only?: string[];
  model?: string;
  appleModel?: string;
}>();
if (!existsSync(DATA))
  program.error(`This needs the public data sets in ${DATA}. See docs/training.md.`);

const { split, only } = options;
const suites = [
  { parts: PARTS, path: options.model ?? shippedModelPath() },
  { parts: APPLE_PARTS, path: options.appleModel ?? shippedModelPath(protocolNamed('apple')) },
];
for (const { parts, path } of suites) {
  const chosen = Object.entries(parts).filter(([name]) => only?.includes(name) ?? true);
  if (!chosen.length) continue;
  const model = await loadModel(path);
  console.log(`Model ${model.sha256.slice(0, 12)} (${model.manifest.name}), ${split} split.\n`);
  const board = new Scoreboard();
  for (const [, part] of chosen) await part({ split, model, measure: measureWith(model), board });
  console.log(`\n${board.details.join('\n')}\n\nTargets missed: ${board.missed.length}.\n`);
}
