import { errorCode } from '../base/errors.js';
import { fs } from './fs.js';

/** Names one process for good: a pid alone is handed out again after the process ends. */
export interface ProcessIdentity {
  readonly pid: number;
  readonly started: string;
  readonly machine: string;
  /** Names the process table that the pid belongs to. Unlike the host name, it lasts as long as the process does. */
  readonly table?: string;
}

let own: ProcessIdentity | undefined;
let ownTable: string | undefined;

export function ownIdentity(): ProcessIdentity {
  own ??= identifyProcess(process.pid);
  return own;
}

export function identifyProcess(pid: number): ProcessIdentity {
  ownTable ??= nameProcessTable();
  const machine = process.getBuiltinModule('node:os').hostname();
  return { pid, started: startTime(pid) ?? '', machine, table: ownTable };
}

export function isOnThisMachine({ machine, table }: ProcessIdentity): boolean {
  const here = ownIdentity();
  return machine === here.machine || (Boolean(table) && table === here.table);
}

/** Empty where the system does not tell. */
function nameProcessTable(): string {
  try {
    if (process.platform === 'linux') return bootId() + fs.readlinkSync('/proc/self/ns/pid').replace(/\D/g, '');
    const { execFileSync } = process.getBuiltinModule('node:child_process');
    return execFileSync('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid'], { encoding: 'utf8', stdio: 'pipe' }).trim();
  } catch {
    return '';
  }
}

/** Linux counts start times from the boot, so they may repeat after the next one. Elsewhere they are dates. */
export function bootId(): string {
  const path = '/proc/sys/kernel/random/boot_id';
  return fs.existsSync(path) ? fs.readFileSync(path, 'latin1').trim() : '';
}

/** A process on another machine cannot be asked, so it counts as alive. */
export function isAlive(identity: ProcessIdentity): boolean {
  if (!isOnThisMachine(identity)) return true;
  const { pid, started } = identity;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) === 'ESRCH') return false;
  }
  const now = startTime(pid);
  return now === undefined || started === '' || now === started;
}

const ENDED = 'ended';

/** Undefined where the system does not tell. */
function startTime(pid: number): string | undefined {
  try {
    if (process.platform === 'linux') {
      const stat = fs.readFileSync(`/proc/${pid}/stat`, 'latin1');
      // The command name before these fields may itself hold spaces and brackets.
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      return fields[0] === 'Z' ? ENDED : fields[19];
    }
    const { execFileSync } = process.getBuiltinModule('node:child_process');
    const env = { PATH: process.env.PATH, LC_ALL: 'C', TZ: 'UTC' };
    return execFileSync('ps', ['-o', 'lstart=', '-p', String(pid)], { encoding: 'utf8', stdio: 'pipe', env }).trim();
  } catch {
    return undefined;
  }
}
