// Makes a command's arguments, flags and help from the input schema of its use case.
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { flagName } from '../base/errors.js';
import { describeValue, type Field, type Input, isValid, readTyped, type Schema } from '../base/input.js';
import { addExamples, commaList } from './command.js';

export interface CommandDefinition<S extends Schema> {
  /** In place of the summary, at the top of the command's own help. */
  readonly description?: string;
  /** The use case's schema, with any fields that only the command line has. */
  readonly input: S;
  /** A paragraph after the flags. */
  readonly notes?: string;
  readonly examples: readonly string[];
  /** `input` holds only the fields that were given or have a default. */
  run(input: Input<S>, command: Command): Promise<void> | void;
}

/** The result is what a `CommandEntry` loads. */
export function defineCommand<S extends Schema>(definition: CommandDefinition<S>): { define(command: Command): void } {
  const { description, input, notes, examples, run } = definition;
  return {
    define(command) {
      if (description) command.description(description);
      const read = addInput(command, input);
      command.action(() => run(read(), command));
      if (notes) command.addHelpText('after', `\n${notes}`);
      addExamples(command, ...examples);
    },
  };
}

/** Adds an argument or a flag for each field. The result reads their values, once the line has been parsed. */
function addInput<S extends Schema>(command: Command, schema: S): () => Input<S> {
  const readers = Object.entries(schema).map(
    ([key, field]) => [key, (field.positional ? addArgument : addFlag)(command, field.name ?? key, field)] as const,
  );
  return () =>
    Object.fromEntries(readers.map(([key, read]) => [key, read()]).filter(([, value]) => value !== undefined));
}

function addArgument(command: Command, name: string, field: Field): () => unknown {
  const word = name + (field.kind === 'list' ? '...' : '');
  const argument = new Argument(field.required ? `<${word}>` : `[${word}]`, field.help);
  const index = command.registeredArguments.length;
  command.addArgument(withParser(argument, field));
  return () => (command.args.length > index ? command.processedArgs[index] : field.default);
}

function addFlag(command: Command, name: string, field: Field): () => unknown {
  const long = flagName(name);
  const value = field.kind === 'boolean' ? '' : ` <${field.takes ?? nameValue(long, field)}>`;
  const option = new Option(`${field.short ? `-${field.short}, ` : ''}${long}${value}`, field.help);
  if (value) withParser(option, field);
  if (field.required) option.makeOptionMandatory();
  if (field.conflicts) option.conflicts(field.conflicts);
  if (field.group) option.helpGroup(field.group);
  command.addOption(option);
  if (field.negated) command.option(`--no-${long.slice(2)}`, field.negated);
  // Commander reads `--no-outcome` as `outcome: false`, where the field is `noOutcome`.
  if (option.negate) return () => command.getOptionValue(option.attributeName()) === false || undefined;
  return () => command.getOptionValue(option.attributeName());
}

function nameValue(long: string, { kind, choices }: Field): string {
  if (kind === 'text') return choices ? long.slice(2) : 'text';
  return kind === 'list' ? 'a,b' : kind === 'integer' ? 'count' : kind;
}

function withParser<Slot extends Argument | Option>(slot: Slot, field: Field): Slot {
  // Commander shows the choices in the help, and completion reads them there.
  if (field.choices) slot.choices(field.choices);
  if (field.default !== undefined) slot.default(field.default);
  slot.argParser((text: string, earlier: unknown) => {
    const value = parseValue(field, text, earlier === field.default ? undefined : earlier);
    if (isValid(field, value)) return value;
    const { choices } = field;
    throw new InvalidArgumentError(
      choices ? `Allowed choices are ${choices.join(', ')}.` : `Give ${describeValue(field)}.`,
    );
  });
  return slot;
}

function parseValue(field: Field, typed: string, earlier: unknown): unknown {
  const text = field.anyCase ? typed.toLowerCase().replaceAll('-', '_') : typed;
  if (field.kind === 'list')
    return [...(Array.isArray(earlier) ? earlier : []), ...(field.whole ? [text] : commaList(text))];
  if (field.once && earlier !== undefined) {
    throw new InvalidArgumentError('Give this flag once: join patterns into one, or add an entry for each.');
  }
  return readTyped(field, text);
}
