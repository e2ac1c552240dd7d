/** VS Code makes links of `[text](command:…)` in a notification and icons of `$(name)` in a list. A task's text gets neither. */
export const plainText = (text: string): string => text.replaceAll('](', ']\u200b(').replaceAll('$(', '$\u200b(');
