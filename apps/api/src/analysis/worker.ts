import { serveTasks } from '#grading';
import { analyze, compareCultivars, progressCurves, reproduceInR } from '#statistics';

const tasks = { analyze, compareCultivars, progressCurves, reproduceInR };

export type Tasks = typeof tasks;

export default serveTasks(tasks);
