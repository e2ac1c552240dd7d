/** Each is far above real use. docs/limits.md says what happens past it. */
export const LIMITS = {
  fileBytes: 2 * 1024 * 1024,
  frontmatterCharacters: 128 * 1024,
  yamlDepth: 50,
  folderDepth: 16,
  taskFiles: 200_000,
  tasksChangedOnBranch: 1000,
  commitsScanned: 200_000,
  titleCharacters: 1000,
  renderedCharacters: 256 * 1024,
} as const;
