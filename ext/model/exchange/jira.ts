import { kindOf, type StageKind } from '../vocabulary';
import { compareText, fold, memoize } from '../words';
import { extraNamed, meaningOf } from './fields';
import type { Item } from './item';
import { wikiToMarkdown } from './jira-markup';

/** Jira names columns in the user's language. These are the French, Spanish and German ones, folded. */
const COLUMNS = {
  Summary: 'résumé resumen zusammenfassung',
  'Issue key': 'clédeticket clavedeincidencia vorgangsschlüssel',
  'Issue id': 'iddeticket iddelaincidencia vorgangsid',
  Status: 'état estado',
  'Status Category': 'catégoriedétat categoríadeestado statuskategorie',
  Resolution: 'résolution resolución lösung',
  Assignee: 'personneassignée personaasignada zugewieseneperson',
  Created: 'création creada erstellt',
  'Due date': 'datedéchéance fechadevencimiento fälligkeitsdatum',
  Labels: 'étiquettes etiquetas stichwörter',
  'Inward issue link (Blocks)': 'lienduticketentrant(blocks)',
  'Outward issue link (Blocks)': 'liendeticketsortant(blocks)',
};

/** Its three usual statuses and their categories, in those languages. */
const STATUSES: [StageKind, string][] = [
  ['backlog', 'àfaire afaire porhacer tareasporhacer zuerledigen'],
  ['active', 'encours encurso inarbeit'],
  ['done', 'terminé(e) finalizada listo'],
];

export const inEnglish = memoize(
  (column) =>
    Object.entries(COLUMNS).find(([, names]) => names.split(' ').includes(fold(column)))?.[0] ??
    column.replace(/^(?:Champs personnalisés|Campo personalizado|Benutzerdefinierte Felder)(?= \()/, 'Custom field'),
);

const kindIn = (status = ''): StageKind | undefined =>
  STATUSES.find(([, names]) => names.split(' ').includes(fold(status)))?.[0];

export function jiraCell(column: string, text: string): unknown {
  const name = meaningOf(column)?.name;
  // An issue has one assignee, who may be written "Surname, Name".
  if (name === 'assignees') return [text];
  if (name === 'stageKind') return kindIn(text) ?? text;
  if (name === 'description' || name === 'criteria') return wikiToMarkdown(text);
  const [start, createdAt, author] = (fold(column) === 'comment' && /^([^;\n]{6,40});([^;\n]*);/.exec(text)) || [];
  return start ? { createdAt, author, body: wikiToMarkdown(text.slice(start.length)) } : text;
}

/** A team names its statuses freely. The category and the resolution say what became of an issue. */
function withOutcome(item: Item): Item {
  const resolution = String(extraNamed(item, 'resolution') ?? 'Unresolved');
  const byName = kindOf(item.stage ?? '')?.meaning ?? kindIn(item.stage);
  const isDropped = kindOf(resolution)?.meaning === 'cancelled' || /^(cannot reproduce|declined)$/i.test(resolution);
  if (isDropped && byName !== 'cancelled') return { ...item, stage: 'cancelled', stageKind: undefined };
  const isResolved = !/^(unresolved|non résolu|sin resolver|nicht erledigt)/i.test(resolution);
  return { ...item, stageKind: item.stageKind ?? byName ?? (isResolved ? 'done' : undefined) };
}

/** The cards keep the order of Jira's backlog, whose ranks sort as text. */
export function fromJira(rows: Item[]): Item[] {
  const items = rows.map(withOutcome);
  const byRank = items.toSorted((a, b) => compareText(a.rank ?? '~', b.rank ?? '~'));
  for (const [order, item] of byRank.entries()) item.order = order;
  return items;
}
