import './catalogue.ts';
import './accounts.ts';
import './cultivar.ts';
import './experiment.ts';
import './design.ts';
import './plan.ts';
import './image.ts';
import './grade.ts';
import './observation.ts';
import './review.ts';
import './history.ts';
import './validation.ts';
import './monitor.ts';
import './rows.ts';
import './analysis.ts';
import type { GraphQLSchema } from 'graphql';
import { builder } from './builder.ts';

export const schema: GraphQLSchema = builder.toSchema();
