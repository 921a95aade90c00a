/** What the page's forms call each input field. The server names a field the same way when it refuses one. */
export const FIELD_LABELS = {
  rule: 'The rule',
  forbid: 'Forbid new lines that match',
  forbidImport: 'Forbid importing',
  paths: 'In these paths',
  notes: 'Notes',
  reason: 'Reason',
} as const;
