import type { ReactNode } from 'react';
import { diseaseName } from '../leaves/diseases.tsx';
import { Choice, Toggle } from '../ui/controls.tsx';
import { useUrl } from '../ui/url.ts';
import { type Analysis, useSettings } from './analysis.ts';

const TRAITS = [
  ['SEVERITY', 'Severity'],
  ['RAUDPC', 'rAUDPC'],
  ['LESION_DIAMETER', 'Lesion diameter'],
  ['GROWTH_RATE', 'Growth rate'],
  ['INFECTION_EFFICIENCY', 'Infection efficiency'],
] as const;
const OVER_DAYS = ['RAUDPC', 'GROWTH_RATE'];

/** `analysis` is missing where the present settings gave an error, which they must be able to undo. */
export function TraitControls({ analysis }: { analysis?: Analysis }): ReactNode {
  const [url, settings] = [useUrl(), useSettings()];
  const trait = settings.trait ?? analysis?.trait.key.toUpperCase().replace('-', '_') ?? 'SEVERITY';
  const days = analysis?.days ?? [];
  const inoculated = analysis?.inoculations.filter(({ mock }) => !mock) ?? [];
  const names = new Set(inoculated.map(({ isolate }) => isolate));
  const traits = TRAITS.filter(
    ([key]) => days.length > 1 || key === trait || !OVER_DAYS.includes(key),
  );
  return (
    <>
      <Choice
        label="Trait"
        value={trait}
        options={traits}
        onChange={(key) => url.set({ trait: key })}
      />
      {(settings.disease || (analysis?.diseases.length ?? 0) > 0) && (
        <Choice
          label="Disease"
          value={settings.disease}
          options={[
            ['', 'All together'],
            ...(analysis?.diseases ?? [settings.disease ?? '']).map(
              (name) => [name, diseaseName(name)] as const,
            ),
          ]}
          onChange={(disease) => url.set({ disease })}
        />
      )}
      {names.size > 1 && (
        <Choice
          label="Isolate"
          value={settings.isolate}
          options={[
            ['', 'All'],
            ...[...names].filter(Boolean).map((name) => [name, name] as const),
          ]}
          onChange={(isolate) => url.set({ isolate })}
        />
      )}
      {days.length > 1 && !OVER_DAYS.includes(trait) && (
        <Choice
          label="Day"
          value={settings.dpi ?? analysis?.trait.days.at(-1)}
          options={days.map((day) => [day, `Day ${day}`])}
          onChange={(day) => url.set({ day })}
        />
      )}
    </>
  );
}

export function ModelControls({ analysis }: { analysis: Analysis }): ReactNode {
  const [url, settings] = [useUrl(), useSettings()];
  return (
    <div className="toolbar no-print">
      {analysis.trait.unit === '%' && (
        <Choice
          label="Analysis scale"
          value={analysis.scale}
          options={[
            ['ANGULAR', 'Angular'],
            ['PERCENT', 'Percent'],
            ['LOGIT', 'Logit'],
          ]}
          onChange={(scale) => url.set({ scale })}
        />
      )}
      {analysis.trait.key === 'raudpc' && (
        <Choice
          label="Susceptible check's scale value"
          value={settings.susceptibleCheckValue}
          options={[
            ['', 'Not known'],
            ...[4, 5, 6, 7, 8, 9].map((value) => [value, String(value)] as const),
          ]}
          onChange={(checkValue) => url.set({ checkValue })}
        />
      )}
      <Toggle
        label="Keep immune cultivars in the model"
        checked={Boolean(settings.pooled)}
        onChange={(pooled) => url.set({ pooled })}
      />
    </div>
  );
}
