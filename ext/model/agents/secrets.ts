const SECRET_FILE =
  /(^|\/)(\.env([.-][^/]*)?|[^/]*\.env|\.envrc|\.dev\.vars|\.(npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials)|id_(rsa|dsa|ecdsa|ed25519)|credentials|[^/]*(credentials?|secrets?|service-?account[^/]*)\.(json|ya?ml|toml|ini)|[^/]*\.(pem|key|p12|pfx|jks|keystore|kdbx|ppk|tfvars|tfstate))$|(^|\/)\.(ssh|aws|gnupg|kube)\//i;

/** A file that usually holds keys, by its path with forward slashes. A sample of one does not. */
export const isSecretPath = (path: string): boolean =>
  SECRET_FILE.test(path) && !/[.-](example|sample|template|dist)(\.env)?$/i.test(path);

export const isSecretName = (variable: string): boolean => /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i.test(variable);

const MARK = '[redacted]';

/** Keys that their issuers give a known form. */
const KNOWN_FORMS = new RegExp(
  [
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{1,50}-----|$)/,
    /\b(?:sk|rk)[-_][\w-]{16,}/,
    /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|xox[a-z]-|AIza)[\w-]{16,}/,
    /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** What follows words that announce a secret. */
const ANNOUNCED = [
  /((?:api[_-]?key|access[_-]?key|private[_-]?key|_key|token|secret|passw(?:or)?d)[\w-]{0,40}\\?["']?[ \t]{0,3}[=:][ \t]{0,3}\\?["']?)[^\s"'`\\,;&]{6,}/gi,
  /(--(?:api-key|token|secret|password) )[^\s"'`]{6,}/gi,
  /(\b(?:Bearer|Basic) )(?=[a-zA-Z]{0,99}[\d=+/._-])[\w=+/.~-]{12,}/g,
  /(:\/\/[^\s:/@]{0,100}:)[^\s@/]{1,200}(?=@)/g,
];

/** Takes keys out of text that will be committed: these exact values, and whatever looks like one. */
export function redact(text: string, known: readonly string[] = []): string {
  const values = known.filter((value) => value.length >= 6).sort((a, b) => b.length - a.length);
  const withoutKnown = values.reduce((rest, value) => rest.replaceAll(value, MARK), text);
  return ANNOUNCED.reduce((rest, form) => rest.replace(form, `$1${MARK}`), withoutKnown.replace(KNOWN_FORMS, MARK));
}
