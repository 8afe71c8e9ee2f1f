import { serveTasks } from '#grading';
import { analyze, compareCultivars, progressCurves, reproduceInR } from '#statistics';
import { readScores } from '../services/scores/read.ts';

const tasks = { analyze, compareCultivars, progressCurves, reproduceInR, readScores };

export type Tasks = typeof tasks;

export default serveTasks(tasks);
