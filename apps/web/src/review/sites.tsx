import type { ReactNode } from 'react';
import { request, type VariablesOf } from '../api/client.ts';
import { seen } from '../leaves/fields.ts';
import { onForm } from '../ui/controls.tsx';
import { Pick } from '../ui/field.tsx';
import { amount } from '../ui/format.ts';
import { type ReviewedLeaf, ScoreSites, type Send } from './edits.ts';

type Scored = VariablesOf<typeof ScoreSites>['sites'][number];

const CHOICES: [text: string, site: Scored][] = [
  ['No reaction', { reaction: 'NONE', sporulation: 0 }],
  ['HR', { reaction: 'HR', sporulation: 0 }],
  ['Spreading, no spores', { reaction: 'SPREADING', sporulation: 0 }],
  ['Sporulating 1, sparse', { reaction: 'SPORULATING', sporulation: 1 }],
  ['Sporulating 2, moderate', { reaction: 'SPORULATING', sporulation: 2 }],
  ['Sporulating 3, dense', { reaction: 'SPORULATING', sporulation: 3 }],
  ['Spreading', { reaction: 'SPREADING', sporulation: null }],
];

function choiceOf({ reaction, sporulation }: Scored): number {
  const exact = CHOICES.findIndex(
    ([, site]) => site.reaction === reaction && site.sporulation === sporulation,
  );
  return exact < 0 ? CHOICES.findIndex(([, site]) => site.reaction === reaction) : exact;
}

export function SiteScores({ leaf, send }: { leaf: ReviewedLeaf; send: Send }): ReactNode {
  if (!leaf.sites)
    return (
      <p className="notice warning">
        The photo has no scale, so its droplet sites cannot be measured. Set one on the photo's
        page.
      </p>
    );
  const sites = leaf.sites.map((site, at) => ({ ...site, name: `site${at}`, number: at + 1 }));
  const submit = onForm((field) => {
    const scored = sites.flatMap(({ name }) => CHOICES[Number(field(name))]?.[1] ?? []);
    send(() => request(ScoreSites, { leaf: seen(leaf), sites: scored }));
  });
  return (
    <form className="toolbar" onSubmit={submit}>
      {sites.map((site) => (
        <Pick
          key={site.name}
          name={site.name}
          label={`Droplet${sites.length > 1 ? ` ${site.number}` : ''}: ${amount(site.diameterMm, 'mm')}${site.confirmed ? '' : ', proposed'}`}
          defaultValue={choiceOf(site)}
          options={CHOICES.map(([text], at) => [at, text])}
        />
      ))}
      <button type="submit">Save the reaction{sites.length > 1 && 's'}</button>
    </form>
  );
}
