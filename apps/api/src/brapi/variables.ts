import type { Protocol } from '#grading';
import { MEASURES, type Measure, variableId } from '../services/brapi/ids.ts';
import type { Study } from '../services/brapi/studies.ts';
import { protocolOf } from '../services/catalogue.ts';

const BY_PHOTO_OR_EYE = {
  methodDbId: 'detached-leaf',
  methodName: 'Measured in a photo of the detached leaf, or scored by a person',
};

/** Field Book reads `minimumValue`, and the standard's older `min` too. */
const range = (min: number, max: number) => ({
  min,
  max,
  minimumValue: String(min),
  maximumValue: String(max),
});

const SEVERITY = { traitDbId: 'severity', traitName: 'Disease severity' };

function detailsOf(measure: Measure, { title, version, gradeLimits }: Protocol) {
  if (measure === 'severity')
    return {
      name: 'Severity (%)',
      trait: SEVERITY,
      scale: {
        scaleDbId: 'CO_330:0000179',
        scaleName: 'Percent',
        dataType: 'Numerical',
        units: '%',
        validValues: range(0, 100),
      },
    };
  if (measure === 'lesion-diameter')
    return {
      name: 'Lesion diameter (mm)',
      trait: { traitDbId: measure, traitName: 'Lesion diameter' },
      scale: {
        scaleDbId: 'mm',
        scaleName: 'Millimetres',
        dataType: 'Numerical',
        units: 'mm',
        validValues: { min: 0, minimumValue: '0' },
      },
    };
  const categories = gradeLimits.map((limit, grade) => ({
    value: String(grade),
    label: `${grade}: up to ${limit}%`,
  }));
  return {
    name: `Grade (${title}, version ${version})`,
    trait: SEVERITY,
    scale: {
      scaleDbId: `up-to-${gradeLimits.join('-')}`,
      scaleName: 'Grade',
      dataType: 'Ordinal',
      validValues: { categories },
    },
  };
}

export function variableOf(measure: Measure, protocol: Protocol) {
  const { name, ...details } = detailsOf(measure, protocol);
  return {
    observationVariableDbId: variableId(measure, protocol),
    observationVariableName: name,
    method: BY_PHOTO_OR_EYE,
    ...details,
  };
}

/** The standard has no such data type. Field Book makes a camera trait of it. */
const PHOTO = {
  observationVariableDbId: 'photo',
  observationVariableName: 'Photo',
  trait: { traitDbId: 'photo', traitName: 'Photo to be graded' },
  method: { methodDbId: 'photo', methodName: 'From above, with every leaf whole in the frame' },
  scale: { scaleDbId: 'photo', scaleName: 'Photo', dataType: 'photo', validValues: {} },
};

/** What was or can be measured in these studies, each once. */
export function measuredIn(studies: Study[]) {
  const all = MEASURES.flatMap((measure) =>
    studies.map(({ protocol }) => variableOf(measure, protocolOf(protocol))),
  );
  return [...new Map(all.map((variable) => [variable.observationVariableDbId, variable])).values()];
}

export function variablesIn(studies: Study[]) {
  return studies.length ? [...measuredIn(studies), PHOTO] : [];
}
