import { get, send } from '../api.js';
import { h, link, queryString } from '../dom.js';
import { itemList } from '../parts/cards.js';
import { button, emptyState, field, heading, labelled, select, tabs } from '../parts/controls.js';
import { ask, showSecret } from '../parts/dialogs.js';
import { icon } from '../parts/icons.js';
import { go, reload } from '../router.js';
import { formatNumber, t } from '../words.js';

/** @param {Partial<Subscription>} subscription */
const pathOf = ({ id }) => `subscriptions/~${id}`;

/** @param {Partial<Subscription>} given a saved one, or the beginnings of a new one */
export function editSubscription(given) {
  const isSaved = given.kind !== undefined;
  const target = (/** @type {string} */ way) => given.deliveries?.find(({ by }) => by === way)?.to;
  const kinds = { abstract: t('Abstracts'), detail: t('Whole texts'), briefing: t('A briefing'), custom: t('My own template') };
  ask(isSaved ? t('Edit') : t('Subscribe'), [
    field(t('Name'), 'name', { value: given.name, required: true }),
    field(t('Query'), 'query', { value: given.query, required: true }),
    h('details', { open: Boolean(given.deliveries?.length) }, h('summary', {}, t('Delivery by mail, webhook or feed')), h('div', 'form',
      h('div', 'pair', labelled(t('Content'), select('kind', kinds, given.kind ?? 'detail')), field(t('Schedule'), 'schedule', { value: given.schedule, placeholder: 'daily 08:00' }, t('Empty sends at once.'))),
      field(t('My own template'), 'template', { value: given.template, placeholder: '{date} {title}' }),
      field(t('Mail to'), 'mail', { value: target('mail'), type: 'email', multiple: true }),
      field(t('Webhook'), 'webhook', { value: target('webhook'), type: 'url' }))),
  ], t('Save'), async (values) => {
    const { name } = await (isSaved ? send('PATCH', pathOf(given), values) : send('POST', 'subscriptions', values));
    go(link('subscriptions', { name }));
  });
}

/** @param {Subscription} subscription */
async function showFeedAddress(subscription) {
  const { token } = await send('POST', 'me/tokens', { kind: 'feed', label: subscription.name });
  showSecret(t('Atom feed'), new URL(`api/${pathOf(subscription)}/feed.xml${queryString({ key: token })}`, location.href).href,
    t('Whoever has this address can read the archive’s feeds. You can revoke it on your account page.'));
}

/** @param {Subscription} subscription @param {boolean} showsAll @param {string} asOf when its unread items were counted */
async function details(subscription, showsAll, asOf) {
  const { name, query, unread, deliveries } = subscription;
  const remove = () => ask(t('Unsubscribe'), h('p', {}, name), t('Unsubscribe'), async () => {
    await send('DELETE', pathOf(subscription));
    go(link('subscriptions'));
  });
  return [
    h('p', 'quiet', t('Query'), ' ', h('a', { href: link('search', { q: query }) }, h('code', {}, query))),
    deliveries.map(({ to, problem }) => problem && h('p', 'notice', `${to}: ${problem}`)),
    h('div', 'toolbar',
      tabs('switch', t('Mode'), [
        { name: t('Unread'), href: link('subscriptions', { name, show: 'unread' }), isCurrent: !showsAll },
        { name: t('All'), href: link('subscriptions', { name, show: 'all' }), isCurrent: showsAll },
      ]),
      h('div', 'actions',
        unread > 0 && button(t('Mark all as read'), () => send('POST', `${pathOf(subscription)}/read`, { as_of: asOf }).then(reload)),
        button(t('Atom feed'), () => showFeedAddress(subscription)),
        button(t('Edit'), () => editSubscription(subscription)),
        button(t('Unsubscribe'), remove))),
    await itemList({ view: `${showsAll ? 'subscription' : 'unread'}:${name}`, sort: 'date', snippets: true },
      { empty: emptyState('bell', showsAll ? t('Nothing here yet') : t('You are up to date'), t('New matches appear here as they are filed.')) }),
  ];
}

/** @param {Address} address @returns {Promise<Page>} */
export async function subscriptionsPage({ query }) {
  /** @type {{subscriptions: Subscription[], as_of: string}} */
  const { subscriptions: all, as_of: asOf } = await get('subscriptions');
  const chosen = all.find(({ name }) => name === query.name) ?? all.find(({ unread }) => unread) ?? all.at(0);
  const title = t('Subscriptions');
  return {
    title,
    content: [
      heading(title, null, button([icon('plus'), t('Subscribe')], () => editSubscription({}), { class: 'button primary' })),
      chosen ? [
        tabs('tabs', title, all.map(({ name, unread }) => ({
          name: [name, unread > 0 && h('span', 'badge first', formatNumber(unread))], href: link('subscriptions', { name }), isCurrent: name === chosen.name,
        }))),
        await details(chosen, query.show ? query.show === 'all' : !chosen.unread, asOf),
      ] : emptyState('bell', t('No subscriptions yet'), t('Follow a person, a place, an event or any search, and see what is new.')),
    ],
  };
}
