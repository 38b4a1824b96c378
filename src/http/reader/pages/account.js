import { get, send, session } from '../api.js';
import { h } from '../dom.js';
import { showShortcuts } from '../keys.js';
import { button, checkbox, chooser, field, heading, labelled, newPasswordField, section } from '../parts/controls.js';
import { announce, ask, showSecret } from '../parts/dialogs.js';
import { tokenTable } from '../parts/tokens.js';
import { reload } from '../router.js';
import { chosenTheme, setTheme } from '../theme.js';
import { formatSize, language, roleName, setLanguage, t } from '../words.js';

function changePassword() {
  ask(t('Change password'), [
    field(t('Current password'), 'current', { type: 'password', required: true, autocomplete: 'current-password' }),
    newPasswordField(t('New password')),
    checkbox('revoke_tokens', t('Also revoke my tokens and feed addresses'), true),
  ], t('Save'), async (values) => {
    session.me = await send('PUT', 'me/password', values);
    await announce(t('Changed. Your other devices are logged out.'));
  });
}

/** @param {number} limit */
function applyForQuota(limit) {
  ask(t('Apply for more'), [
    field(t('Quota in megabytes'), 'megabytes', { type: 'number', min: Math.floor(limit / 2 ** 20) + 1, required: true }, t('In all. You have {0} now.', formatSize(limit))),
    field(t('Reason'), 'note', { maxlength: 500 }),
  ], t('Apply'), (values) => send('POST', 'me/application', values).then(() => announce(t('Your application has been sent.'))));
}

function makeToken() {
  ask(t('New token'), field(t('What it is for'), 'label', { required: true, maxlength: 100 }), t('Create'), async (values) => {
    const { token } = await send('POST', 'me/tokens', values);
    await reload();
    showSecret(t('New token'), token, t('Send it as “Authorization: Bearer …”. It will not be shown again.'));
  });
}

/** @param {Me} me */
function quota({ quota_bytes: limit, uploaded_bytes: used, application }) {
  if (limit === null) return h('p', {}, t('{0} uploaded; an admin has no limit.', formatSize(used)));
  return h('div', 'actions',
    h('progress', { value: used, max: limit || 1, 'aria-label': t('Upload quota') }), t('{0} of {1}', formatSize(used), formatSize(limit)),
    application ? h('span', 'quiet', t('You have applied for {0}.', formatSize(application.quota_bytes ?? 0))) : button(t('Apply for more'), () => applyForQuota(limit)));
}

/** @returns {Promise<Page>} */
export async function accountPage() {
  /** @type {[Me, {tokens: Token[]}]} */
  const [me, { tokens }] = await Promise.all([get('me'), get('me/tokens')]);
  const logOut = () => send('POST', 'logout').then(() => dispatchEvent(new Event('loggedout')));
  return {
    title: t('Account'),
    content: [
      heading(me.name, roleName(me.role), [button(t('Change password'), changePassword), button(t('Log out'), logOut)]),
      section(t('On this device'), h('div', 'actions settings',
        labelled(t('Language'), chooser(t('Language'), { en: 'English', zh: '中文' }, language, setLanguage)),
        labelled(t('Appearance'), chooser(t('Appearance'), { system: t('As the system'), light: t('Light'), dark: t('Dark') }, chosenTheme(), setTheme)),
        button(t('Keyboard shortcuts'), showShortcuts))),
      section(t('Upload quota'), quota(me)),
      section(t('Logins and tokens'), tokenTable(tokens, (id) => send('DELETE', `me/tokens/${id}`)),
        h('div', 'actions', button(t('New token'), makeToken), h('a', { class: 'button', href: 'api/openapi.yaml', download: true }, t('The API’s description')))),
    ],
  };
}
