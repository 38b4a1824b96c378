import { get, send } from '../api.js';
import { h } from '../dom.js';
import { button, field, labelled, newPasswordField, section, select, table } from '../parts/controls.js';
import { ask } from '../parts/dialogs.js';
import { reload } from '../router.js';
import { formatMoment, formatSize, label, t } from '../words.js';

/** @param {Account} account */
const pathOf = ({ name }) => `accounts/${encodeURIComponent(name)}`;

/** @param {string} role */
const roleField = (role) => labelled(t('Role'), select('role', { reader: t('Reader'), editor: t('Editor'), admin: t('Admin') }, role));

function add() {
  ask(t('Add an account'), [field(t('User name'), 'name', { required: true, autocomplete: 'off' }), newPasswordField(t('Password')), roleField('reader')],
    t('Create'), (values) => send('POST', 'accounts', values).then(reload));
}

/** @param {Account} account */
function edit(account) {
  const megabytes = account.quota_bytes === null ? null : String(account.quota_bytes / 2 ** 20);
  ask(account.name, [
    roleField(account.role),
    field(t('Quota in megabytes'), 'megabytes', { type: 'number', min: 0, value: megabytes }),
    newPasswordField(t('New password'), false),
  ], t('Save'), (values) => send('PATCH', pathOf(account), values).then(reload));
}

/** @param {Account} account */
function remove(account) {
  ask(t('Delete for good'), h('p', {}, t('The account {0} goes, with its favourites, history and subscriptions.', account.name)), t('Delete'), () => send('DELETE', pathOf(account)).then(reload));
}

/** @param {Account} account @returns {Child[][]} */
function applicationRows(account) {
  const { application } = account;
  const decide = (/** @type {string} */ decision) => () => send('POST', `${pathOf(account)}/decision`, { decision }).then(reload);
  return application ? [[
    account.name,
    application.quota_bytes ? `${t('Upload quota')} ${formatSize(application.quota_bytes)}` : t('Account'),
    application.note,
    formatMoment(application.since),
    h('div', 'actions', button(t('Approve'), decide('approve'), { class: 'button primary' }), button(t('Decline'), decide('decline'))),
  ]] : [];
}

export async function accountsTab() {
  /** @type {Account[]} */
  const all = (await get('accounts')).accounts;
  const rows = all.filter(({ role }) => role !== 'applicant').map((account) => [
    account.name,
    label(account.role),
    account.quota_bytes === null ? formatSize(account.uploaded_bytes) : t('{0} of {1}', formatSize(account.uploaded_bytes), formatSize(account.quota_bytes)),
    h('div', 'actions', button(t('Edit'), () => edit(account)), button(t('Delete'), () => remove(account))),
  ]);
  return [
    section(t('Applications'), table([t('User name'), t('Applied for'), t('Reason'), t('Since'), ''], all.flatMap(applicationRows))),
    section(t('Accounts'), table([t('User name'), t('Role'), t('Uploaded'), ''], rows), button(t('Add an account'), add)),
  ];
}
