const isEmpty = (value: unknown): boolean =>
  value === null || value === false || value === '' || (Array.isArray(value) && value.length === 0);

/** A model pays for every character, so what is empty is left out. */
export const compactJson = (result: unknown): string =>
  JSON.stringify(result, (key, value) => (/^(|\d+|items)$/.test(key) || !isEmpty(value) ? value : undefined));
