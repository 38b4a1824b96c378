// Fields and facets, as the server's table gives them.
import { session } from './api.js';

/** @typedef {Field & {facet: string}} Facet */

export const facetFields = () => /** @type {Facet[]} */ (session.schema.fields.filter(({ facet }) => facet));

/** The facets that are lists of names, such as people and places. */
export const nameFields = () => facetFields().filter(({ kind }) => kind === 'list');

/** An item's values for such a field, each as its levels. @param {Item} item @param {Field} field @returns {string[][]} */
export const pathsOf = (item, field) => Reflect.get(item, field.name).map((/** @type {string | string[]} */ value) => [value].flat());
