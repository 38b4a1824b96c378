/* What each element is for, by the words that sites in general use in tags, classes and ids. */
#pragma once

#include "ingest/read/page/document.h"

typedef enum
{
  PAGE_ROLE_FURNITURE = 1 << 0, /* menus, adverts, teasers, captions, buttons */
  PAGE_ROLE_COMMENTS = 1 << 1,
  PAGE_ROLE_BODY = 1 << 2, /* says that it is the article's text */
  PAGE_ROLE_DATE = 1 << 3,
  PAGE_ROLE_TITLE = 1 << 4,
  PAGE_ROLE_TEXT = 1 << 5, /* "content", "text", "body" */
  PAGE_ROLE_ARTICLE = 1 << 6,
  PAGE_ROLE_STATE = 1 << 7, /* "has-sidebar", "tag-video": the words after it name no role */
  PAGE_ROLE_SMALL_FURNITURE = 1 << 8, /* "widget", "ad-free": furniture unless it is long prose */
  PAGE_ROLE_ADVERT = 1 << 9,
  PAGE_ROLE_REST = 1 << 10, /* "read-more", "paywall", "below-ad": may hold the rest of the text */
  PAGE_ROLE_POST = 1 << 11, /* quoted from a social network */
  PAGE_ROLE_MASTHEAD = 1 << 12,
  PAGE_ROLE_SUMMARY = 1 << 13,
} PageRole;

void page_find_roles (const PageDocument *document);
