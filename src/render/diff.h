/* How two versions of a story differ, for a person to read. */
#pragma once

/* Returns: (transfer full): a sentence to a line: "- " for what only @copy has, "+ " for what only
 * @shown has, and "@@" for a run that they share. */
char *news_diff (const char *copy, const char *shown);
