const FOLDERS = {
  entity: 'entities',
  relationship: 'relationships',
  claim: 'claims',
  alias: 'aliases',
  scenario: 'scenarios',
};

export const record = (record_type, id, fields) => ({
  [`.ll/architecture/${FOLDERS[record_type]}/${id}.json`]: { schema_version: 1, record_type, id, ...fields },
});
export const entities = (...ids) =>
  Object.assign({}, ...ids.map((id) => record('entity', id, { kind: 'service', name: id.toUpperCase() })));
export const edge = (from, kind, to) => record('relationship', `${from}-${to}`, { from, to, kind });
export const claim = (subject, predicate, object, epistemic_state = 'asserted', more = { reviewer: 'human' }) =>
  record('claim', `${subject}-${predicate}-${object}`, { subject, predicate, object, epistemic_state, ...more });

export const add = (id, op = 'add_entity') => ({ op, entity: { id, kind: 'queue', name: id.toUpperCase() } });
export const link = (from, kind, to) => ({
  op: 'add_relationship',
  relationship: { id: `${from}-${to}`, from, to, kind },
});
export const remove = (id, type = 'entity') => ({ op: `remove_${type}`, id });

export const entry = (id, fields) => ({
  [`.ll/decisions.d/${id}.json`]: {
    id,
    type: 'decision',
    timestamp: '2026-01-05T10:00:00Z',
    category: 'architecture',
    rule: `Choice of ${id}`,
    rationale: 'Agreed.',
    ...fields,
  },
});

/** `options` maps labels to operations. The first is selected. */
export const decision = (id, options, fields = {}) =>
  entry(id, {
    selected: Object.keys(options)[0],
    options: Object.entries(options).map(([label, operations]) => ({
      label,
      title: `Use ${label}`,
      delta: { operations },
    })),
    ...fields,
  });

export const SHOP = {
  ...entities('web', 'orders', 'shipping'),
  ...edge('web', 'calls', 'orders'),
  ...decision('bus', {
    kafka: [add('kafka'), link('orders', 'publishes_to', 'kafka'), link('kafka', 'delivers_to', 'shipping')],
    sqs: [add('sqs'), link('orders', 'publishes_to', 'sqs')],
  }),
};

export const ids = (list) => list.map(({ id }) => id);
