import { cutOut, photograph, printed, trayWith } from './bench.ts';

const SAVE =
  'mutation ($id: ID!, $plan: PlanInput!) { savePlan(experimentId: $id, plan: $plan) { plan { dates layout { cultivar isolate replicate date position labelCode } } } }';

let trials = 0;

/** A planned trial with its labels printed. A cultivar's name may end in its role, as in `Cara:SUSCEPTIBLE`. */
export async function plannedTrial(server, names, more = {}, protocol = undefined) {
  const number = ++trials;
  const id = await server.create(`Planned ${number}`, protocol);
  const trial = {
    id,
    input: {
      isolates: ['EU13'],
      replicates: 1,
      leaves: 2,
      days: [5],
      dates: ['2026-06-01'],
      seed: 1,
    },
    async save(cultivars, change = {}) {
      const listed = cultivars
        .map((text) => text.split(':'))
        .map(([name, role]) => ({ name, role }));
      Object.assign(trial.input, change, { cultivars: listed });
      Object.assign(trial, (await server.ask(SAVE, { id, plan: trial.input })).savePlan.plan);
    },
    /** A photo of the first replicate that matches `where`. A leaf keeps its look from day to day; null is a gap. */
    async shoot(
      where,
      severities,
      { dpi = 5, hour = 10, leavesOf = 0, degrees = 0, lean = 0 } = {},
    ) {
      const at = trial.layout.findIndex((place) =>
        Object.entries(where).every(([name, value]) => place[name] === value),
      );
      const leaves = severities.flatMap((severity, leaf) =>
        severity === null
          ? []
          : {
              severity,
              seed: 7919 * (1000 * number + 20 * at + 10 * leavesOf + leaf),
              x: 108 + 56 * leaf,
              y: 42,
              length: 38 + ((3 * leaf + 5 * leavesOf) % 10),
            },
      );
      const takenAt =
        dpi === null ? null : `2026-06-${String(1 + dpi).padStart(2, '0')} ${hour}:00:00`;
      return (
        await photograph(await trayWith(labels[at], severities.length), leaves, {
          takenAt,
          degrees,
          lean,
        })
      ).jpeg;
    },
    /** Uploads under a name that says nothing, and waits for the grades. */
    async send(photo, details = {}, path = `IMG_${++sent}.jpg`) {
      const reply = await server.upload(id, path, photo, details);
      await server.graded(id);
      return reply;
    },
    leaves: async (fields, filter = '') =>
      (
        await server.ask(
          `{ observations(filter: { experimentIds: [${id}], ${filter} }) { nodes { ${fields} } } }`,
        )
      ).observations.nodes,
    ask: async (fields) => (await server.ask(`{ experiment(id: ${id}) { ${fields} } }`)).experiment,
  };
  let sent = 0;
  await trial.save(names, more);
  const pdf = await (await server.fetch(`/files/experiments/${id}/labels.pdf`)).arrayBuffer();
  const labels = cutOut(await printed(Buffer.from(pdf)), trial.layout.length);
  return trial;
}
