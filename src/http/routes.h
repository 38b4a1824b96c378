/* The table of routes, and their handlers. docs/reference/openapi.yaml describes each. */
#pragma once

#include "http/request.h"

/* Sets the request's route and the values in its path, or fails with 404 or 405. */
gboolean news_route_find (NewsWebRequest *request, GError **error);

/* Calls the handler. If the path's first value is an {id}, {connector}, {story} or {feed}, it first
 * finds that, as the request's `subject`. It also reads the selection of a route that SELECTS. */
gboolean news_route_run (NewsWebRequest *request, GError **error);

/* reader-files.c */
NewsHandler news_get_reader_file;

/* api/session.c */
NewsHandler news_post_login, news_post_logout, news_post_setup, news_get_applications,
    news_post_application;

/* api/me.c */
NewsHandler news_get_me, news_put_password, news_post_quota_application, news_post_token;

/* api/accounts.c */
NewsHandler news_get_accounts, news_post_account, news_patch_account, news_delete_account,
    news_post_decision, news_get_tokens, news_delete_token;

/* api/search.c, api/facets.c and api/news.c */
NewsHandler news_get_items, news_get_digest, news_get_query, news_get_fields, news_get_facets,
    news_get_tags, news_get_news;

/* api/briefing.c and api/package.c */
NewsHandler news_get_briefing, news_get_package;

/* api/stories.c */
NewsHandler news_get_stories, news_get_story, news_patch_story, news_post_story_merge,
    news_post_story_split;

/* api/items.c and api/events.c */
NewsHandler news_get_item, news_get_record, news_get_part, news_get_events, news_get_event;

/* api/edits.c */
NewsHandler news_patch_item, news_delete_item, news_post_unmerge, news_patch_event, news_post_merge,
    news_post_split;

/* api/mending.c */
NewsHandler news_patch_items, news_delete_items, news_get_changes, news_delete_change,
    news_get_name_rules, news_post_name_rule, news_get_drops;

/* api/favourites.c */
NewsHandler news_get_favourites, news_change_favourite, news_change_keyword, news_get_habits,
    news_put_habits, news_delete_habits, news_post_readings, news_post_search;

/* api/subscriptions.c */
NewsHandler news_get_subscriptions, news_post_subscription, news_patch_subscription,
    news_delete_subscription, news_post_read_marks, news_post_subscription_key,
    news_get_subscription_feed;

/* api/reports.c and api/tables.c */
NewsHandler news_get_report, news_get_count, news_get_table;

/* api/inbox.c */
NewsHandler news_post_upload, news_get_uploads, news_get_rejected, news_delete_rejected,
    news_delete_own_rejected, news_post_accept;

/* api/feeds.c */
NewsHandler news_get_feeds, news_post_feed, news_patch_feed, news_post_poll, news_delete_feed,
    news_get_opml, news_post_opml;

/* api/filter.c and api/pending.c */
NewsHandler news_get_filter, news_patch_filter, news_post_filter_run, news_get_pending;

/* api/held.c */
NewsHandler news_get_held, news_get_held_item, news_get_held_picture, news_post_release,
    news_delete_held;

/* api/health.c */
NewsHandler news_get_health, news_get_status, news_get_metrics, news_get_description;
