/** The name under which runs of the issue machine keep their lock and journals. */
export const BACKLOG_RUN = 'backlog';
