// The pages before a login.
import { get, send } from '../api.js';
import { fill, h, link } from '../dom.js';
import { brand, button, field, form, labelled, newPasswordField } from '../parts/controls.js';
import { language, setLanguage, t } from '../words.js';

/** @param {string} title @param {Child} content @param {Child} [elsewhere] @returns {Page} */
function entrance(title, content, elsewhere) {
  const other = language === 'zh' ? { code: 'en', name: 'English' } : { code: 'zh', name: '中文' };
  const switcher = button(other.name, () => setLanguage(other.code), { class: 'plain', lang: other.code });
  return { title, content: h('div', 'entrance', brand(), h('h1', {}, title), content, h('footer', {}, elsewhere, switcher)) };
}

const nameField = () => field(t('User name'), 'name', { required: true, autofocus: true, autocomplete: 'username', autocapitalize: 'none', maxlength: 32 });

/** @param {string} path @param {Fields} fields */
async function enter(path, fields) {
  await send('POST', path, { ...fields, name: String(fields.name).trim() });
  dispatchEvent(new Event('loggedin'));
}

const takesApplications = () => get('applications').then(({ open }) => open, () => false);

export async function loginPage() {
  const password = field(t('Password'), 'password', { type: 'password', required: true, autocomplete: 'current-password' });
  return entrance(t('Log in'), form([nameField(), password], t('Log in'), (values) => enter('login', values)),
    await takesApplications() && h('a', { href: link('apply') }, t('Apply for an account')));
}

/** @param {Address} address */
export async function setupPage({ parts }) {
  return entrance(t('Make the admin’s account'),
    form([nameField(), newPasswordField(t('Password'))], t('Start'), (values) => enter('setup', { ...values, code: parts[1] })),
    h('a', { href: link('') }, t('Log in')));
}

export async function applyPage() {
  if (!await takesApplications()) return loginPage();
  const note = labelled(t('Who you are, for the admin'), h('textarea', { name: 'note', rows: 3, maxlength: 500 }));
  const holder = h('div');
  holder.append(form([nameField(), newPasswordField(t('Password')), note], t('Apply'), async (values) => {
    await send('POST', 'applications', { ...values, name: values.name.trim() });
    fill(holder, h('p', { class: 'notice', role: 'status' }, t('Your application has been sent. You can log in once the admin has approved it.')));
  }));
  return entrance(t('Apply for an account'), holder, h('a', { href: link('') }, t('Log in')));
}
