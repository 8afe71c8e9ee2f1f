import './catalogue.ts';
import './experiment.ts';
import './design.ts';
import './image.ts';
import './observation.ts';
import './analysis.ts';
import type { GraphQLSchema } from 'graphql';
import { builder } from './builder.ts';

export const schema: GraphQLSchema = builder.toSchema();
