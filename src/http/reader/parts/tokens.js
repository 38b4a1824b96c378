import { h } from '../dom.js';
import { formatMoment, t } from '../words.js';
import { button, table } from './controls.js';
import { confirmAction } from './dialogs.js';

/** An account's logins, tokens and feed keys. @param {Token[]} tokens @param {(id: number) => Promise<unknown>} revoke */
export function tokenTable(tokens, revoke) {
  /** @type {Record<string, string>} */
  const kinds = { session: t('Browser'), api: 'API', feed: t('Atom feed') };
  return table([t('Type'), t('What it is for'), t('Since'), ''], tokens.map(({ id, kind, label, created }) => [
    h('strong', {}, kinds[kind]), label, formatMoment(created),
    button(t('Revoke'), () => confirmAction(t('Revoke'), [kinds[kind], label].filter(Boolean).join(' · '), () => revoke(id), t('Revoked.'))),
  ]));
}
