// What is new in the account's subscriptions, or in all the news, with one entry for each event.
import { get, send } from '../api.js';
import { h, link } from '../dom.js';
import { briefing, spans } from '../parts/briefing.js';
import { button, chooser, emptyState, heading, tabs } from '../parts/controls.js';
import { announce } from '../parts/dialogs.js';
import { exportButton } from '../parts/downloads.js';
import { t } from '../words.js';

/** @param {Address} address @returns {Promise<Page>} */
export async function briefingPage({ query }) {
  /** @type {{subscriptions: Subscription[], as_of: string}} */
  const { subscriptions, as_of: asOf } = await get('subscriptions');
  const unread = subscriptions.filter((each) => each.unread);
  const scopes = { ...(subscriptions.length ? { unread: t('Unread'), subscriptions: t('My subscriptions') } : {}), all: t('All news') };
  const scope = Object.hasOwn(scopes, query.of) ? query.of : unread.length ? 'unread' : subscriptions.length ? 'subscriptions' : 'all';
  /** @param {string} span */
  const askedFor = (span) => ({ view: scope === 'all' ? null : scope, q: span === 'any' ? '' : `date:${span}` });
  /** The shortest that has news, so that an archive of the past has a briefing too. */
  const usualSpan = async () => {
    for (const each of scope === 'unread' ? [] : ['1d', '7d', '1m', '1y']) if ((await get('count', askedFor(each))).count) return each;
    return 'any';
  };
  const span = Object.hasOwn(spans(), query.span) ? query.span : await usualSpan();
  const entries = await briefing(askedFor(span));

  const markRead = async () => {
    for (const { id } of unread) await send('POST', `subscriptions/~${id}/read`, { as_of: asOf });
    await announce(t('Marked as read.'));
  };
  const title = t('Briefing');
  return {
    title,
    isKept: true,
    content: [
      heading(title, t('One entry for each event, the weightiest first.'), entries && [
        scope === 'unread' && span === 'any' && button(t('Mark all as read'), markRead),
        button(t('Print'), () => print()),
        exportButton(askedFor(span), new Date().toLocaleDateString('sv')),
      ]),
      h('div', 'toolbar briefing-scope',
        subscriptions.length ? tabs('switch', title, Object.entries(scopes).map(([of, name]) => ({ name, href: link('briefing', { of }), isCurrent: of === scope })))
          : h('p', 'quiet', t('Subscribe to a search or a name, and the briefing follows it.')),
        chooser(t('Period'), spans(), span, (chosen) => location.assign(link('briefing', { of: scope, span: chosen })))),
      entries || emptyState('bell', scope === 'unread' ? t('You are up to date') : t('Nothing here yet'), t('New matches appear here as they are filed.')),
    ],
  };
}
