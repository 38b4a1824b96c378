import { queryString } from './dom.js';
import { explain, t } from './words.js';

export class ApiError extends Error {
  /** @param {number} status 0 if the server could not be reached @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const session = {
  /** @type {Me | null} */
  me: null,
  /** @type {Set<string>} */
  favourites: new Set(),
  /** The server's table of fields. @type {Schema} */
  schema: { fields: [], dimensions: [] },
};

export const mayEdit = () => session.me !== null && session.me.role !== 'reader' && !session.me.read_only;

/** @param {number} status @param {string} body @returns {ApiError} */
function failure(status, body) {
  if (status === 0) return new ApiError(0, t('The archive cannot be reached.'));
  if (status === 401 && session.me) dispatchEvent(new Event('loggedout'));
  try {
    return new ApiError(status, explain(JSON.parse(body).error));
  } catch {
    // A proxy has answered in the server's place.
    if (status >= 502) return failure(0, '');
    return new ApiError(status, t('The server answered with status {0}.', status));
  }
}

/** @param {string} path @param {RequestInit} [options] */
async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw failure(0, '');
  });
  if (!response.ok) throw failure(response.status, await response.text());
  return response;
}

/** @param {string} path @param {Fields} [query] @returns {Promise<any>} */
export const get = async (path, query = {}) => (await request(path + queryString(query))).json();

/** @param {string} path @param {Fields} [query] */
export const getText = async (path, query = {}) => (await request(path + queryString(query))).text();

/** @param {string} path @param {Fields} query */
export const getFile = async (path, query) => (await request(path + queryString(query))).blob();

/** Takes up what another tab or an admin has changed: the session's proof, the role, or who is logged in. */
export async function refreshSession() {
  const before = session.me;
  /** @type {Me} */
  const me = await get('me');
  if (!before || !session.me) return;
  if (me.id !== before.id) {
    dispatchEvent(new Event('loggedout'));
    return;
  }
  session.me = me;
  if (me.role !== before.role || me.read_only !== before.read_only) dispatchEvent(new Event('rolechanged'));
}

/** @param {string} method @param {string} path @param {Fields | File} [fields] @returns {Promise<any>} */
export async function send(method, path, fields = {}) {
  const proof = session.me?.csrf ?? '';
  const headers = { 'Content-Type': fields instanceof File ? 'application/octet-stream' : 'application/json', 'X-CSRF-Token': proof };
  try {
    const response = await request(path, { method, headers, body: fields instanceof File ? fields : JSON.stringify(fields) });
    return response.status === 204 ? null : await response.json();
  } catch (error) {
    if (!proof || !(error instanceof ApiError) || error.status !== 403) throw error;
    await refreshSession();
    if (!session.me || session.me.csrf === proof) throw error;
    return send(method, path, fields);
  }
}

/** For what the reader need not hear about if it fails. @param {string} path @param {string[]} ids */
export function note(path, ids) {
  if (ids.length) send('POST', path, { ids }).catch(() => {});
}

/**
 * `fetch` cannot report the progress of an upload.
 * @param {File} file @param {string} name @param {(share: number) => void} onProgress
 * @returns {Promise<DroppedFile>}
 */
export function upload(file, name, onProgress) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open('POST', `api/inbox${queryString({ name })}`);
    call.setRequestHeader('X-CSRF-Token', session.me?.csrf ?? '');
    call.setRequestHeader('Content-Type', 'application/octet-stream');
    call.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    call.onloadend = () => (call.status === 202 ? resolve(JSON.parse(call.responseText)) : reject(failure(call.status, call.responseText)));
    call.send(file);
  });
}

/** @param {string} id @param {string} part */
export const partUrl = (id, part) => `api/items/${id}/${encodeURI(part)}`;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
