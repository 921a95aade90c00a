// `init` and `doctor`.
export type { Check } from './doctor/check.js';
export { type DoctorReport, doctor } from './doctor/doctor.js';
export { type InitPlan, type InitReport, init } from './init/init.js';
