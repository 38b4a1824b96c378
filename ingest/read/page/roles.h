/* What each element is for, by the words that sites in general use in tags, classes and ids. */
#pragma once

#include "ingest/read/page/document.h"

typedef enum
{
  PAGE_ROLE_FURNITURE = 1 << 0, /* menus, adverts, teasers, captions, buttons */
  PAGE_ROLE_COMMENTS = 1 << 1,
  PAGE_ROLE_BODY = 1 << 2, /* says that it is the article's text */
  PAGE_ROLE_BYLINE = 1 << 3,
  PAGE_ROLE_DATE = 1 << 4,
  PAGE_ROLE_TITLE = 1 << 5,
  PAGE_ROLE_TEXT = 1 << 6, /* "content", "text", "body" */
  PAGE_ROLE_ARTICLE = 1 << 7,
  PAGE_ROLE_UPDATED = 1 << 8,
  PAGE_ROLE_STATE = 1 << 9, /* "has-sidebar", "tag-video": the words after it name no role */
  PAGE_ROLE_SMALL_FURNITURE = 1 << 10, /* "widget", "ad-free": furniture unless it is long prose */
  PAGE_ROLE_ADVERT = 1 << 11,
  PAGE_ROLE_REST = 1 << 12, /* "read-more", "paywall", "below-ad": may hold the rest of the text */
  PAGE_ROLE_POST = 1 << 13, /* quoted from a social network */
  PAGE_ROLE_MASTHEAD = 1 << 14,
  PAGE_ROLE_SUMMARY = 1 << 15,
} PageRole;

/* Returns: (transfer full): the PageRole bits of each element, not counting its ancestors'. */
guint16 *page_find_roles (const PageDocument *document);
