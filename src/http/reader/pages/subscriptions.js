import { get, send, session } from '../api.js';
import { h, link, queryString } from '../dom.js';
import { itemList } from '../parts/cards.js';
import { badge, button, changesIn, checkbox, emptyState, field, heading, labelled, select, tabs } from '../parts/controls.js';
import { announce, ask, showSecret } from '../parts/dialogs.js';
import { icon } from '../parts/icons.js';
import { explain, t } from '../words.js';

/** @param {Partial<Subscription>} subscription */
const pathOf = ({ id }) => `subscriptions/~${id}`;

/** @param {Partial<Subscription>} given a saved one, or the beginnings of a new one */
export function editSubscription(given) {
  const isSaved = given.kind !== undefined;
  const target = (/** @type {string} */ way) => given.deliveries?.find(({ by }) => by === way)?.to;
  const { name, query, kind = 'detail', schedule, template, per_event: perEvent = false, min_mentions: mentions } = given;
  const before = { name, query, kind, schedule, template, per_event: perEvent, min_mentions: mentions, mail: target('mail'), webhook: target('webhook') };
  const kinds = { abstract: t('Abstracts'), detail: t('Whole texts'), briefing: t('A briefing'), custom: t('My own template') };
  ask(isSaved ? t('Edit') : t('Subscribe'), [
    field(t('Name'), 'name', { value: name, required: true }),
    field(t('Query'), 'query', { value: query, required: true }),
    field(t('Fewest mentions'), 'min_mentions', { type: 'number', min: 1, value: mentions }, t('Leaves out items that only name it in passing.')),
    h('details', { open: Boolean(given.deliveries?.length) }, h('summary', {}, t('Delivery by mail, webhook or feed')), h('div', 'form',
      h('div', 'pair', labelled(t('Content'), select('kind', kinds, kind)), field(t('Schedule'), 'schedule', { value: schedule, placeholder: 'daily 08:00' }, t('Empty sends at once.'))),
      field(t('My own template'), 'template', { value: template, placeholder: '{date} {title}' }),
      checkbox('per_event', t('Only the first reports of each event'), perEvent),
      (session.me?.may_mail || before.mail) && field(t('Mail to'), 'mail', { value: target('mail'), type: 'email', multiple: true }),
      field(t('Webhook'), 'webhook', { value: target('webhook'), type: 'url' }))),
  ], t('Save'), async (values) => {
    const changes = changesIn(values, before);
    const { id } = await (isSaved ? send('PATCH', pathOf(given), changes) : send('POST', 'subscriptions', { name, query, kind, ...changes }));
    await announce(t('Saved.'), link('subscriptions', { id }));
  });
}

/** Only a key's hash is kept, so its address can be replaced but not shown again. @param {Subscription} subscription */
async function showFeedAddress(subscription) {
  /** @param {boolean} replace */
  const make = async (replace) => {
    const { token } = await send('POST', `${pathOf(subscription)}/key`, { replace });
    showSecret(t('Atom feed'), new URL(`api/${pathOf(subscription)}/feed.xml${queryString({ key: token })}`, location.href).href,
      t('Whoever has this address can read the archive’s feeds. It ends with the subscription, or when you revoke it on your account page.'));
  };
  await make(false).catch((error) => {
    if (error.status !== 409) throw error;
    ask(t('Atom feed'), h('p', {}, t('This subscription has an address, which cannot be shown again. A new one ends it.')), t('Make a new address'), () => make(true));
  });
}

/** @param {Subscription} subscription @param {boolean} showsAll @param {string} asOf when its unread items were counted */
async function details(subscription, showsAll, asOf) {
  const { id, name, query, unread, deliveries } = subscription;
  const remove = () => ask(t('Unsubscribe'), h('p', {}, name), t('Unsubscribe'), async () => {
    await send('DELETE', pathOf(subscription));
    await announce(t('Removed.'), link('subscriptions'));
  });
  return [
    h('p', 'quiet', t('Query'), ' ', h('a', { href: link('search', { q: query }) }, h('code', {}, query))),
    deliveries.map(({ to, problem }) => problem && h('p', 'notice', `${to}: ${explain(problem)}`)),
    h('div', 'toolbar',
      tabs('switch', t('Mode'), [
        { name: t('Unread'), href: link('subscriptions', { id, show: 'unread' }), isCurrent: !showsAll },
        { name: t('All'), href: link('subscriptions', { id, show: 'all' }), isCurrent: showsAll },
      ]),
      h('div', 'actions',
        unread > 0 && button(t('Mark all as read'), () => send('POST', `${pathOf(subscription)}/read`, { as_of: asOf }).then(() => announce(t('Marked as read.')))),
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
  const chosen = all.find(({ id }) => String(id) === query.id) ?? all.find(({ unread }) => unread) ?? all.at(0);
  const title = t('Subscriptions');
  return {
    title,
    content: [
      heading(title, null, button([icon('plus'), t('Subscribe')], () => editSubscription({}), { class: 'button primary' })),
      chosen ? [
        tabs('tabs', title, all.map(({ id, name, unread }) => ({ name: [name, badge(unread)], href: link('subscriptions', { id }), isCurrent: id === chosen.id }))),
        await details(chosen, query.show ? query.show === 'all' : !chosen.unread, asOf),
      ] : emptyState('bell', t('No subscriptions yet'), t('Follow a person, a place, an event or any search, and see what is new.')),
    ],
  };
}
