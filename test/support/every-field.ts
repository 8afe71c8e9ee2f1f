import { getNamedType, isObjectType, isRequiredArgument } from 'graphql';
import { schema } from '../../apps/api/src/graphql/schema.ts';

/** For fields below the root that cannot be asked for without. */
const ARGUMENTS = { 'Analysis.differences': 'cultivars: ["Cara", "Sarpo"]' };

const isPaged = (field) => field.args.some(({ name }) => name === 'first');

export function called(field, args, pageSize = 10) {
  const all = [args, isPaged(field) && `first: ${pageSize}`].filter(Boolean).join(', ');
  return field.name + (all ? `(${all})` : '');
}

/**
 * A query for every field that can be reached from one of `Query`. Each type is opened in full where
 * it is nearest, and gives only its plain fields elsewhere.
 */
export function everythingBelow(name, args, { skip = [], pageSize, seen = new Set() } = {}) {
  const nodeOf = (field, given) => ({
    text: called(field, given, pageSize),
    type: getNamedType(field.type),
    children: [],
  });
  const root = nodeOf(schema.getQueryType().getFields()[name], args);
  const [queue, opened] = [[root], new Set()];
  for (const { type, children } of queue) {
    if (!isObjectType(type)) continue;
    const isFirst = !opened.has(type) || /(Connection|Edge)$/.test(type.name);
    opened.add(type);
    for (const field of Object.values(type.getFields())) {
      const key = `${type.name}.${field.name}`;
      if (skip.includes(key) || (!isFirst && isObjectType(getNamedType(field.type)))) continue;
      if (field.args.some(isRequiredArgument) && !ARGUMENTS[key])
        throw new Error(`Give ${key} its arguments in every-field.ts.`);
      seen.add(key);
      children.push(nodeOf(field, ARGUMENTS[key]));
    }
    queue.push(...children);
  }
  const printed = ({ text, type, children }) =>
    isObjectType(type) ? `${text} { ${children.map(printed).join(' ') || '__typename'} }` : text;
  return `{ ${printed(root)} }`;
}
