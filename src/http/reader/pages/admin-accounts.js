import { get, send, session } from '../api.js';
import { h, link } from '../dom.js';
import { button, changesIn, checkbox, field, labelled, newPasswordField, section, select, table } from '../parts/controls.js';
import { announce, ask, confirmAction } from '../parts/dialogs.js';
import { tokenTable } from '../parts/tokens.js';
import { reload } from '../router.js';
import { formatMoment, formatSize, roleName, t } from '../words.js';

/** @param {Account} account */
const pathOf = ({ name }) => `accounts/${encodeURIComponent(name)}`;

/** @param {string} role */
const roleField = (role) => labelled(t('Role'), select('role', { reader: t('Reader'), editor: t('Editor'), admin: t('Administrator') }, role));

function add() {
  ask(t('Add an account'), [field(t('User name'), 'name', { required: true, autocomplete: 'off' }), newPasswordField(t('Password')), roleField('reader')],
    t('Create'), (values) => send('POST', 'accounts', { ...values, name: values.name.trim() }).then(() => announce(t('Saved.'))));
}

/** @param {Account} account */
function edit(account) {
  const before = { role: account.role, megabytes: account.quota_bytes === null ? '' : String(account.quota_bytes / 2 ** 20), password: '', revoke_tokens: false };
  ask(account.name, [
    roleField(account.role),
    field(t('Quota in megabytes'), 'megabytes', { type: 'number', min: 0, value: before.megabytes }),
    newPasswordField(t('New password'), false),
    checkbox('revoke_tokens', t('Revoke its logins, tokens and feed addresses')),
  ], t('Save'), async (values) => {
    await send('PATCH', pathOf(account), { ...changesIn(values, before), id: account.id });
    await announce(t('Saved.'));
  });
}

/** @param {Account} account */
function remove(account) {
  confirmAction(t('Delete'), t('The account {0} goes, with its favourites, history and subscriptions.', account.name),
    () => send('DELETE', pathOf(account), { id: account.id }), t('Deleted.'));
}

/** @param {Account} account @returns {Child[][]} */
function applicationRows(account) {
  const { id, name, application } = account;
  if (!application) return [];
  const wish = application.quota_bytes ? `${t('Upload quota')} ${formatSize(application.quota_bytes)}` : t('Account');
  /** @param {string} decision */
  const decide = (decision) => send('POST', `${pathOf(account)}/decision`, { decision, id, version: application.version }).catch(async (error) => {
    await reload();
    throw error;
  });
  const approve = () => decide('approve').then(() => announce(t('Approved: {0}', `${name} · ${wish}`)));
  const decline = () => confirmAction(t('Decline'), `${name} · ${wish}`, () => decide('decline'), t('Declined: {0}', `${name} · ${wish}`));
  return [[h('strong', {}, name), wish, application.note, formatMoment(application.since),
    h('div', 'actions', button(t('Approve'), approve, { class: 'button primary' }), button(t('Decline'), decline))]];
}

/** @param {Account} account */
async function tokensOf(account) {
  const { id } = account;
  const { tokens } = await get(`${pathOf(account)}/tokens`, { id });
  return section(t('Logins and tokens of {0}', account.name), tokenTable(tokens, (token) => send('DELETE', `${pathOf(account)}/tokens/${token}`, { id })));
}

/** @param {Address} address */
export async function accountsTab({ parts }) {
  /** @type {Account[]} */
  const all = (await get('accounts')).accounts;
  const chosen = all.find(({ id }) => String(id) === parts[2]);
  if (chosen) return tokensOf(chosen);
  const rows = all.filter(({ role }) => role !== 'applicant').map((account) => [
    h('strong', {}, account.name),
    roleName(account.role),
    account.quota_bytes === null ? formatSize(account.uploaded_bytes) : t('{0} of {1}', formatSize(account.uploaded_bytes), formatSize(account.quota_bytes)),
    h('div', 'actions', button(t('Edit'), () => edit(account)), h('a', { class: 'button', href: link(`admin/accounts/${account.id}`) }, t('Tokens')),
      account.id !== session.me?.id && button(t('Delete'), () => remove(account))),
  ]);
  return [
    section(t('Applications'), table([t('User name'), t('Applied for'), t('Reason'), t('Since'), ''], all.flatMap(applicationRows))),
    section(t('Accounts'), table([t('User name'), t('Role'), t('Uploaded'), ''], rows), button(t('Add an account'), add)),
  ];
}
