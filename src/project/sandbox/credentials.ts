// Where well-known tools keep their secrets.
import type { Credentials } from './environment.js';

/** Set-up fetches private packages, from registries and from git servers. */
export const REGISTRY_CREDENTIALS: Credentials = {
  variables: [
    ...['NPM_*', 'NODE_AUTH_TOKEN', 'YARN_*', 'PNPM_*', 'BUN_*', 'COREPACK_*'],
    ...['PIP_*', 'UV_INDEX*', 'UV_DEFAULT_INDEX', 'UV_EXTRA_INDEX_URL'],
    ...['POETRY_HTTP_BASIC_*', 'POETRY_REPOSITORIES_*', 'GOPROXY', 'GOAUTH', 'CARGO_REGISTRIES_*'],
    ...['MAVEN_*', 'ORG_GRADLE_PROJECT_*', 'BUNDLE_*', 'COMPOSER_AUTH', 'NUGET_*'],
    ...['ARTIFACTORY_*', 'NEXUS_*', 'CODEARTIFACT_AUTH_TOKEN', 'SSH_AUTH_SOCK', 'GIT_ASKPASS'],
  ],
  files: [
    ...['.npmrc', '.yarnrc.yml', '.config/pnpm/rc', '.bunfig.toml', '.netrc', '.config/pypoetry/auth.toml'],
    ...['.cargo/credentials', '.cargo/credentials.toml', '.composer/auth.json', '.config/composer/auth.json'],
    ...['.ssh', '.git-credentials', '.config/git/credentials', '.config/gh'],
  ],
};

export const AGENT_LOGINS = {
  'claude-code': ['.claude/.credentials.json'],
  codex: ['.codex/auth.json'],
  opencode: ['.local/share/opencode/auth.json'],
  gemini: ['.gemini/oauth_creds.json', '.gemini/.env'],
} as const;

/** From the home folder. */
export const CREDENTIAL_FILES: readonly string[] = [
  ...REGISTRY_CREDENTIALS.files,
  ...Object.values(AGENT_LOGINS).flat(),
  ...['.aws', '.azure', '.config/gcloud', '.kube', '.oci', '.config/doctl', '.fly', '.config/rclone', '.s3cfg'],
  ...['.gnupg', '.password-store', '.local/share/keyrings', '.config/op', '.config/sops', '.vault-token'],
  ...['.docker/config.json', '.config/containers/auth.json', '.terraform.d/credentials.tfrc.json'],
  ...['.config/hub', '.config/glab-cli', '.pypirc', '.gem/credentials', '.cache/huggingface/token'],
  ...['.pgpass', '.my.cnf', '.env', '.bash_history', '.zsh_history'],
  ...['.mozilla', '.config/google-chrome', '.config/chromium'],
];

/** These also say which registry to use, so a process gets them without their secret lines. */
export const REGISTRY_SETTINGS = ['.npmrc', '.yarnrc.yml', '.config/pnpm/rc'];

export function removeSecretLines(settings: string): string {
  return settings.replace(/^.*(?:_auth|_password|npmAuth(?:Token|Ident)|:\/\/[^/\s]*:[^/\s]*@).*$/gim, '');
}

export function removeGitCredentials(settings: string): string {
  return settings.replace(/^[ \t]*extraheader\s*=.*$/gim, '').replace(/(https?:\/\/)[^/@\s]+@/gi, '$1');
}
