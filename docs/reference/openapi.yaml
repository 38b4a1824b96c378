openapi: 3.0.3
info:
  title: newsfs
  version: "1"
  description: |
    The archive over HTTP; web.md is the manual. Fields go in the query, or in a body of JSON or
    application/x-www-form-urlencoded. `x-role` is the least role that may call an operation.
    Every GET also answers HEAD, and honours If-None-Match and a single Range.
    A hidden item is 404 everywhere but under /api/held.
    With the cookie newsfs_language=en or zh, a GET gives names and digests in that language.
security: [{ token: [] }, { session: [] }]

paths:
  /api/items:
    get:
      summary: Search, or list a view
      x-role: reader
      parameters:
        - &q { name: q, in: query, description: "A query; none is every item", schema: { type: string } }
        - &view
          name: view
          in: query
          description: latest, headlines, hot-pictures, for-you, favourites, subscription:NAME or unread:NAME; subscriptions and unread are those of all your subscriptions, and seen:SEEN leaves out what arrived after a dry run
          schema: { type: string }
        - &sort { name: sort, in: query, description: "In a view, rank is its own order", schema: { type: string, enum: [rank, date, oldest] } }
        - &limit { name: limit, in: query, description: "A page has at most 1,000", schema: { type: integer, minimum: 1, default: 50 } }
        - &cursor { name: cursor, in: query, description: "The `next` of the page before", schema: { type: string } }
        - { name: snippets, in: query, description: Add `snippet` to each item, schema: { type: boolean } }
        - &fields { name: fields, in: query, description: "Only these keys or columns, between commas, as `newsfs search --fields` takes them", schema: { type: string } }
      responses:
        "200":
          description: A page
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items:
                    type: array
                    items:
                      anyOf:
                        - &Item { $ref: "#/components/schemas/Item" }
                        - { type: object, description: With `fields`, not: { required: [feature] } }
                  next: &maybe { type: string, nullable: true }
                  suggestion: { type: string, description: "With no hits: the query with its misspelt words mended, if that has hits" }
        default: &error { $ref: "#/components/responses/Error" }
    patch:
      summary: Correct every item that matches a query
      description: Takes `query`, `dry_run`, `seen` and `except` as DELETE does, and the keys of `newsfs edit`, such as `people+`.
      x-role: editor
      requestBody: { content: { application/json: { schema: { type: object, required: [query] }, example: { query: "source:Gazette", stars: 5 } } } }
      responses: &bulk
        "200":
          description: How many items it concerns, how many it changed, and the number of the change. A dry run adds `seen`. If there are any, `quarantined` counts the items that the filter then took, and `left` those that an undo left because they were changed again
          content: { application/json: { schema: { type: object, required: [items, changed, change], properties: { items: { type: integer }, changed: { type: integer }, change: { type: integer, nullable: true }, seen: { type: string }, quarantined: { type: integer }, left: { type: integer } } } } }
        default: *error
    delete:
      summary: Move every item that matches a query to the trash
      x-role: editor
      parameters:
        - { name: query, in: query, required: true, schema: { type: string } }
        - { name: dry_run, in: query, description: Count them and change nothing, schema: { type: boolean } }
        - { name: seen, in: query, description: "From a dry run. Items that arrived later are left alone, and if the query finds any other difference, the answer is 409", schema: { type: string } }
        - { name: except, in: query, description: "The ids of items to leave alone, between commas", schema: { type: string } }
      responses: *bulk
  /api/changes:
    get:
      summary: The changes by query that can be taken back, as `newsfs undo --list --json` prints them
      x-role: editor
      responses:
        "200": { description: Newest first, content: { application/json: { schema: { type: object, required: [changes], properties: { changes: { type: array, items: { type: object, required: [change, time, command, query, assignments, items] } } } } } } }
        default: *error
  /api/changes/{change}:
    delete:
      summary: Take a change back
      x-role: editor
      parameters: [{ name: change, in: path, required: true, schema: { type: integer } }]
      responses: *bulk
  /api/names:
    get:
      summary: The rules for names, as `newsfs names list --json` prints them
      x-role: editor
      responses:
        "200": { description: Oldest first, content: { application/json: { schema: { type: object, required: [rules], properties: { rules: { type: array, items: { type: object, required: [kind, name, becomes, time, items] } } } } } } }
        default: *error
  /api/names/{kind}/{action}:
    post:
      summary: Merge a name into another, rename it, drop it, or take its rule back
      x-role: editor
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string, enum: [person, organisation, place, source] } }
        - { name: action, in: path, required: true, schema: { type: string, enum: [merge, rename, drop, undo] } }
      requestBody: { content: { application/json: { schema: { type: object, required: [name], properties: { name: { type: string }, to: { type: string, description: For merge and rename } } } } } }
      responses:
        "200": { description: How many items were filed again, content: { application/json: { schema: { type: object, required: [items], properties: { items: { type: integer } } } } } }
        default: *error
  /api/drops:
    get:
      summary: Recent drops, as `newsfs drops --json` prints them
      x-role: editor
      parameters: [{ name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 20 } }]
      responses:
        "200": { description: Newest first, content: { application/json: { schema: { type: object, required: [drops], properties: { drops: { type: array, items: { type: object, required: [id, time, way, first_file, items, trashed, held, copies] } } } } } } }
        default: *error
  /api/items/{id}:
    parameters: [&id { name: id, in: path, required: true, schema: &text { type: string } }]
    get:
      summary: An item, as `newsfs show --json` prints it
      x-role: reader
      responses:
        "200": &item { description: The item, content: { application/json: { schema: *Item } } }
        default: *error
    patch:
      summary: Correct an item, all or nothing
      description: The keys of `newsfs edit`. An empty value takes a correction back; `none` empties the field.
      x-role: editor
      requestBody: { content: { application/json: { schema: { type: object, minProperties: 1 }, example: { stars: 5, people: [Li Wei] } } } }
      responses: { "200": *item, "204": { description: "Corrected, and now held by the filter" }, default: *error }
    delete:
      summary: Move an item to the trash
      x-role: editor
      responses: &done { "204": { description: Done }, default: *error }
  /api/items/{id}/{part}:
    get:
      summary: A file of an item
      description: |
        Any file of `item/<id>/` in the tree, `copies/NAME` included; `original`, whatever its
        extension; `story.txt`, the headline and body; and for a clip `hd.mp4` and `normal.mp4`.
        An original is always an attachment of type application/octet-stream.
      x-role: reader
      security: &feed [{ token: [] }, { session: [] }, { feedKey: [] }]
      parameters: [*id, { name: part, in: path, required: true, schema: *text }]
      responses:
        "200": { description: The file, content: &file { "*/*": { schema: { type: string, format: binary } } } }
        "206": { description: The range, content: *file }
        "304": { description: The ETag still holds }
        "416": { description: The range lies past the end, content: *file }
        default: *error
  /api/stories/{id}:
    get:
      summary: An item with its text, comments, versions and the names of its files
      x-role: reader
      parameters: [*id]
      responses:
        "200":
          description: The story
          content:
            application/json:
              schema:
                allOf:
                  - &Story { $ref: "#/components/schemas/Story" }
                  - { type: object, required: [parts], properties: { parts: &texts { type: array, items: *text } } }
        default: *error
  /api/stories/{id}/unmerge:
    post:
      summary: Make an item's copies items again
      x-role: editor
      parameters: [*id]
      requestBody:
        description: Which copies, each by its ref, its source or its number among the item's versions. With none, every other story.
        content: { application/json: { schema: { type: object, properties: { copies: *texts } } } }
      responses:
        "200": { description: The new items, content: &ids { application/json: { schema: { type: object, required: [ids], properties: { ids: *texts } } } } }
        default: *error
  /api/fields:
    get:
      summary: The fields of an item, and the dimensions of reports
      description: "`facet` is the field's name in `/api/facets` and its key in a query. With `levels`, a value is a path."
      x-role: reader
      responses:
        "200":
          description: The two lists, with labels in English and Chinese
          content:
            application/json:
              schema:
                type: object
                required: [fields, dimensions]
                properties:
                  fields: { type: array, items: { type: object, required: [name, label, kind, levels, correctable, facet] } }
                  dimensions: { type: array, items: { type: object, required: [name, label] } }
        default: *error
  /api/query:
    get:
      summary: The parts of a query that every hit meets
      description: Joined by spaces, any of them are a query again.
      x-role: reader
      parameters: [*q]
      responses:
        "200":
          description: The parts. For each that names exactly one person, place or the like, `tags` has its key and the names of its levels.
          content:
            application/json:
              schema:
                type: object
                required: [parts, tags]
                properties: { parts: *texts, tags: { type: array, items: { type: object, nullable: true, properties: { key: *text, names: *texts } } } }
        default: *error
  /api/facets:
    get:
      summary: How the matches divide
      description: "`date` has years, months or days, oldest first; the others their largest values. Each name is also a query's key."
      x-role: reader
      parameters: [*q, *view, &top { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 5000 } }]
      responses:
        "200":
          description: The counts
          content:
            application/json:
              schema:
                type: object
                required: [total, date, place, person, source, category, type, stars, lang]
                properties: { total: &number { type: integer } }
                additionalProperties: &tags { type: array, items: { $ref: "#/components/schemas/Tag" } }
        default: *error
  /api/facets/{facet}:
    get:
      summary: The largest values of one facet
      x-role: reader
      parameters:
        - { name: facet, in: path, required: true, description: A `facet` of `/api/fields` other than `date`, schema: { type: string, example: person } }
        - { name: under, in: query, description: The key of a wider place or category, schema: *text }
        - *q
        - *view
        - *top
      responses:
        "200": { description: The values, content: { application/json: { schema: { type: object, required: [values], properties: { values: *tags } } } } }
        default: *error
  /api/events:
    get:
      summary: The events of a page of matches, each with its first match
      description: "`limit` counts matches, so an event may come again on a later page."
      x-role: reader
      parameters: [*q, *view, *sort, *limit, *cursor]
      responses:
        "200":
          description: The events
          content:
            application/json:
              schema:
                type: object
                required: [events, next]
                properties:
                  next: *maybe
                  events:
                    type: array
                    items:
                      allOf:
                        - &Event { $ref: "#/components/schemas/Event" }
                        - type: object
                          required: [lead, picture]
                          properties: { lead: *Item, picture: { type: string, nullable: true, description: The id of an item with a thumbnail } }
        default: *error
    post:
      summary: Split items off into a new event
      x-role: editor
      requestBody: { content: { application/json: { schema: { type: object, required: [items], properties: { items: *texts } } } } }
      responses:
        "201": &timeline
          description: The event with its first 1,000 items, oldest first
          content:
            application/json:
              schema:
                allOf:
                  - *Event
                  - { type: object, required: [items], properties: { items: { type: array, items: &Versioned { $ref: "#/components/schemas/VersionedItem" } } } }
        default: *error
  /api/events/{connector}:
    parameters: [&connector { name: connector, in: path, required: true, description: Or the id of one of its items, schema: *text }]
    get:
      summary: An event and its timeline
      x-role: reader
      responses: &event { "200": *timeline, default: *error }
    patch:
      summary: Rename an event; no name goes back to its leading headline
      x-role: editor
      requestBody: { content: { application/json: { schema: { type: object, properties: { name: *text } } } } }
      responses: *event
  /api/events/{connector}/merge:
    post:
      summary: Merge other events into this one
      x-role: editor
      parameters: [*connector]
      requestBody: { content: { application/json: { schema: { type: object, required: [events], properties: { events: *texts } } } } }
      responses: *event
  /api/running-stories:
    get:
      summary: The running stories of a page of matches
      description: "`limit` counts matches, so a story may come again on a later page."
      x-role: reader
      parameters: [*q, *view, *sort, *limit, *cursor]
      responses:
        "200":
          description: The stories
          content:
            application/json:
              schema:
                type: object
                required: [stories, next]
                properties:
                  next: *maybe
                  stories: { type: array, items: &RunningStory { $ref: "#/components/schemas/RunningStory" } }
        default: *error
    post:
      summary: Split events off into a new story
      x-role: editor
      requestBody: { content: { application/json: { schema: { type: object, required: [events], properties: { events: *texts } } } } }
      responses:
        "201": &chain
          description: The story with its events, oldest first
          content:
            application/json:
              schema:
                allOf:
                  - *RunningStory
                  - { type: object, required: [events], properties: { events: { type: array, items: *Event } } }
        default: *error
  /api/running-stories/{story}:
    parameters: [&story { name: story, in: path, required: true, description: "Its id, or a connector or an item's id from it", schema: *text }]
    get:
      summary: A story and its events
      x-role: reader
      responses: &chained { "200": *chain, default: *error }
    patch:
      summary: Rename a story; no name goes back to the automatic one
      x-role: editor
      requestBody: { content: { application/json: { schema: { type: object, properties: { name: *text } } } } }
      responses: *chained
  /api/running-stories/{story}/merge:
    post:
      summary: Merge other stories, or events that are in none, into this one
      x-role: editor
      parameters: [*story]
      requestBody: { content: { application/json: { schema: { type: object, required: [stories], properties: { stories: *texts } } } } }
      responses: *chained
  /api/count:
    get:
      summary: The number of matches
      x-role: reader
      parameters: [*q, *view]
      responses:
        "200": { description: The number, content: { application/json: { schema: { type: object, required: [count], properties: { count: { type: integer } } } } } }
        default: *error
  /api/digests/{name}:
    get:
      summary: One document, playlist or Atom feed of the newest 1,000 matches, or a briefing, table or package of them all
      description: A package with over 10,000 items or 1 GB of media is refused with 413.
      x-role: reader
      security: *feed
      parameters:
        - { name: name, in: path, required: true, schema: { type: string, enum: [digest.txt, digest.html, briefing.txt, briefing.html, table.csv, table.xlsx, package.zip, playlist.m3u, feed.xml] } }
        - { name: full, in: query, description: "Bodies in place of abstracts, or as a table's last column", schema: &flag { type: boolean } }
        - { name: standalone, in: query, description: "A web page holds its pictures itself, so that it can be saved or mailed", schema: *flag }
        - { name: limit, in: query, description: "The events of a briefing (50), or the rows of a table (all)", schema: { type: integer, minimum: 1 } }
        - { name: sort, in: query, description: "Of a table's rows", schema: { type: string, enum: [rank, date, oldest], default: date } }
        - *fields
        - *q
        - *view
      responses: &document { "200": { description: The document, content: *file }, default: *error }
  /api/briefing:
    get:
      summary: An entry for each event of the matches, the weightiest first
      x-role: reader
      parameters:
        - *q
        - *view
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 50 } }
        - { name: skip, in: query, description: The entries to pass over, schema: { type: integer } }
      responses:
        "200":
          description: The numbers of all matches and of their events, and some entries
          content:
            application/json:
              schema:
                type: object
                required: [items, events, entries]
                properties:
                  items: { type: integer }
                  events: { type: integer }
                  entries:
                    type: array
                    items:
                      type: object
                      description: Besides `event`, it covers only the event's items that match
                      required: [event, lead, count, reports, began, ended, sources, subscriptions, query]
                      properties:
                        event: *Event
                        lead: *Item
                        count: { type: integer }
                        reports: { type: integer, description: The items and their copies }
                        began: *maybe
                        ended: *maybe
                        sources: *texts
                        subscriptions: *texts
                        query: { type: string, nullable: true, description: Finds those items; null in a view }
        default: *error
  /api/news:
    get: &news
      summary: Whole stories for simple clients; the headlines unless a category or keyword is given
      x-role: reader
      security: *feed
      parameters:
        - { name: category, in: query, description: In English or Chinese, schema: *text }
        - { name: keyword, in: query, description: "Any query; `q` is the same", schema: *text }
        - { name: charset, in: query, description: "`gbk`. Accept-Charset, or a charset in Accept or Content-Type, does the same", schema: *text }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, default: 20 } }
        - *cursor
      responses:
        "200":
          description: In UTF-8 or GBK
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  next: *maybe
                  items:
                    type: array
                    items:
                      type: object
                      required: [id, title, time, content, pictures, thumbnails, source, category, stars]
                      properties: { id: *text, title: *text, time: *maybe, content: *text, pictures: *texts, thumbnails: *texts, source: *maybe, category: *maybe, stars: *number }
        default: *error
    post: *news
  /api/reports/{kind}:
    get:
      summary: A report, as `newsfs report` makes it
      x-role: reader
      parameters:
        - { name: kind, in: path, required: true, schema: { type: string, enum: [counts, compare, rising, share, first, tone, gaps] } }
        - { name: by, in: query, description: Dimensions between commas, schema: *text }
        - { name: limit, in: query, description: "Values of each dimension; 0 is all, with the undated and those that have none. By default 50, but all in csv, xlsx and compare", schema: { type: integer, minimum: 0 } }
        - { name: format, in: query, schema: { type: string, enum: [json, csv, svg, xlsx] } }
        - { name: within, in: query, description: "For compare, which takes a `q` for each of its queries: what counts as all news", schema: *text }
        - { name: names, in: query, description: "For compare: what to call its queries, between commas", schema: *text }
        - { name: rollup, in: query, schema: *flag }
        - { name: days, in: query, schema: *number }
        - { name: until, in: query, schema: *text }
        - { name: as_of, in: query, description: For an admin alone, schema: *text }
        - *q
      responses:
        "200":
          description: The report. Each row's `query` finds its items.
          content:
            <<: *file
            application/json:
              schema:
                type: object
                required: [title, note, dimensions, columns, charted, series, rows]
                properties: { title: *text, note: *maybe, dimensions: *texts, columns: *texts, charted: *text, series: *flag, rows: &objects { type: array, items: { type: object } } }
        default: *error

  /api/favourites:
    get:
      summary: Your bookmarks, latest first, and saved keywords
      x-role: reader
      responses:
        "200": { description: Both lists, content: { application/json: { schema: { type: object, required: [ids, keywords], properties: { ids: *texts, keywords: *texts } } } } }
        default: *error
  /api/favourites/{id}:
    parameters: [*id]
    put: { summary: Bookmark an item, x-role: reader, responses: *done }
    delete: { summary: Remove a bookmark, x-role: reader, responses: *done }
  /api/keywords:
    parameters: [*q]
    put: { summary: Save a keyword, x-role: reader, responses: *done }
    delete: { summary: Remove a saved keyword, x-role: reader, responses: *done }
  /api/habits:
    get:
      summary: What you have read, and the preferences drawn from it
      x-role: reader
      responses:
        "200": { description: The habits, content: { application/json: { schema: { type: object, required: ["on", preferences, read], properties: { "on": *flag, preferences: *objects, read: *objects } } } } }
        default: *error
    put:
      summary: Turn the remembering on or off
      x-role: reader
      requestBody: { content: { application/json: { schema: { type: object, required: ["on"], properties: { "on": *flag } } } } }
      responses: *done
    delete: { summary: Forget what you have read, x-role: reader, responses: *done }
  /api/habits/readings:
    post: { summary: Say that you opened these items, x-role: reader, requestBody: { content: *ids }, responses: *done }
  /api/habits/searches:
    post: { summary: "Say that a search showed you these, which counts for hot pictures", x-role: reader, requestBody: { content: *ids }, responses: *done }
  /api/subscriptions:
    get:
      summary: Your subscriptions
      x-role: reader
      responses:
        "200":
          description: Oldest first
          content:
            application/json:
              schema: { type: object, required: [subscriptions, as_of], properties: { as_of: *text, subscriptions: { type: array, items: &Subscription { $ref: "#/components/schemas/Subscription" } } } }
        default: *error
    post:
      summary: Subscribe to a query; `name` and `query` are needed
      x-role: reader
      requestBody: &wish
        content:
          application/json:
            schema:
              type: object
              properties:
                name: *text
                query: *text
                kind: &kind { type: string, enum: [abstract, detail, briefing, custom] }
                fields: *text
                template: *text
                schedule: *text
                per_event: { type: boolean, description: One message for each event }
                min_mentions: { type: integer, minimum: 0, maximum: 100, nullable: true }
                webhook: { type: string, description: Only public addresses are called }
                mail: { type: string, description: Needs the setting http.mail }
      responses:
        "201": &subscription { description: The subscription, content: { application/json: { schema: *Subscription } } }
        default: *error
  /api/subscriptions/{name}:
    # Here and below, `~` and its id can stand for the name.
    parameters: [&name { name: name, in: path, required: true, schema: *text }]
    patch: { summary: Change the fields given; an empty one is cleared, x-role: reader, requestBody: *wish, responses: { "200": *subscription, default: *error } }
    delete: { summary: Unsubscribe, x-role: reader, responses: *done }
  /api/subscriptions/{name}/read:
    post:
      summary: Mark all as read
      x-role: reader
      parameters: [*name, { name: as_of, in: query, description: "From the list of subscriptions. What has arrived since stays unread", schema: *text }]
      responses: *done
  /api/subscriptions/{name}/key:
    post:
      summary: Make its one feed key, which ends when the subscription does
      x-role: reader
      parameters: [*name, { name: replace, in: query, description: "Revoke the key that it has; without this, the answer is then 409", schema: *flag }]
      responses: &secret
        "201": { description: It cannot be shown again, content: { application/json: { schema: { type: object, required: [token], properties: { token: *text } } } } }
        default: *error
  /api/subscriptions/{name}/feed.xml:
    get: { summary: Its Atom feed, x-role: reader, security: *feed, parameters: [*name], responses: *document }

  /api/inbox:
    post:
      summary: Upload a file
      description: The body is the file itself. By the answer it is on disk in inbox/uploads/ACCOUNT/, and is filed like any drop.
      x-role: reader
      parameters: [{ name: name, in: query, required: true, description: A name or a relative path, schema: *text }]
      requestBody: { required: true, content: *file }
      responses:
        "202": { description: In the inbox, content: { application/json: { schema: &File { $ref: "#/components/schemas/File" } } } }
        default: *error
    get:
      summary: Your uploads that still wait, those that could not be read, and receipts
      x-role: reader
      parameters:
        - { name: receipts, in: query, description: "The `receipt` of some uploads, between commas", schema: *text }
        - &listed { name: limit, in: query, schema: { type: integer, minimum: 1, default: 1000 } }
      responses:
        "200":
          description: The first files of each list
          content:
            application/json:
              schema:
                type: object
                required: [waiting, rejected, receipts]
                additionalProperties: &files { type: array, items: *File }
                properties:
                  rejected_total: *number
                  receipts:
                    type: object
                    description: By id, for a week after the upload has left the inbox
                    additionalProperties:
                      type: object
                      required: [rejected, counts, items]
                      properties:
                        rejected: *flag
                        counts: { type: object, description: "Stories by outcome: new, copy, revision, unchanged, restored, quarantined, withdrawn, joined, refused", additionalProperties: *number }
                        items:
                          type: array
                          description: The first ten, as they are now. Only a visible one has an id and a title
                          items: { type: object, required: [state], properties: { state: { type: string, enum: [visible, trashed, quarantined, embargoed, withdrawn, removed] }, id: *text, title: *maybe } }
        default: *error
    delete:
      summary: Remove rejected uploads of yours, which gives their quota back
      x-role: reader
      requestBody: &rejects
        description: "`file` is one, as it is listed. `files` has one a line, and skips those that are gone."
        content: { application/json: { schema: { type: object, properties: { file: *text, files: *text } } } }
      responses: &removed
        <<: *done
        "200": { description: With `files`, content: { application/json: { schema: { type: object, required: [removed], properties: { removed: *number } } } } }
  /api/inbox/accept:
    post:
      summary: File an incomplete file as it is
      x-role: admin
      requestBody: { content: { application/json: { schema: { type: object, required: [file], properties: { file: *text } } } } }
      responses: *done
  /api/rejected:
    get:
      summary: What could not be read
      x-role: admin
      parameters: [*listed]
      responses:
        "200": { description: The first files, content: { application/json: { schema: { type: object, required: [rejected, total], properties: { rejected: *files, total: *number } } } } }
        default: *error
    delete: { summary: Remove rejected files, x-role: admin, requestBody: *rejects, responses: *removed }

  /api/login:
    post:
      summary: Start a browser session
      security: []
      requestBody: { content: { application/json: { schema: &Login { $ref: "#/components/schemas/Login" } } } }
      responses:
        "200": &me
          description: Your account. With the session's cookie, every change must carry `csrf` as X-CSRF-Token.
          content:
            application/json:
              schema:
                allOf:
                  - &Account { $ref: "#/components/schemas/Account" }
                  - { type: object, required: [csrf, read_only, may_mail], properties: { csrf: *maybe, read_only: *flag, may_mail: *flag } }
        default: *error
  /api/setup:
    post:
      summary: Make the first admin, with the code from the link that `serve` prints
      security: []
      requestBody: { content: { application/json: { schema: { allOf: [*Login, { type: object, required: [code], properties: { code: *text } }] } } } }
      responses: { "201": *me, default: *error }
  /api/applications:
    get:
      summary: Whether visitors may apply for an account
      security: []
      responses:
        "200": { description: The answer, content: { application/json: { schema: { type: object, required: [open], properties: { open: *flag } } } } }
        default: *error
    post:
      summary: Apply for an account
      security: []
      requestBody: { content: { application/json: { schema: { allOf: [*Login, { type: object, properties: { note: *text } }] } } } }
      responses:
        "201": { description: It waits for an admin, content: { application/json: { schema: { type: object, required: [name], properties: { name: *text } } } } }
        default: *error
  /api/logout:
    post: { summary: Revoke the session or token that makes this request, x-role: reader, responses: *done }
  /api/me:
    get: { summary: Your account, x-role: reader, responses: { "200": *me, default: *error } }
  /api/me/password:
    put:
      summary: Change your password, which ends your other sessions
      x-role: reader
      requestBody: { content: { application/json: { schema: { type: object, required: [current, password], properties: { current: *text, password: *text, revoke_tokens: *flag } } } } }
      responses: { "200": *me, default: *error }
  /api/me/application:
    post:
      summary: Apply for a larger upload quota
      x-role: reader
      requestBody: { content: { application/json: { schema: { type: object, required: [megabytes], properties: { megabytes: *number, note: *text } } } } }
      responses: *done
  /api/me/tokens:
    get:
      summary: Your sessions, tokens and feed keys
      x-role: reader
      responses: &tokens
        "200":
          description: Without their secrets
          content:
            application/json:
              schema:
                type: object
                required: [tokens]
                properties:
                  tokens:
                    type: array
                    items:
                      type: object
                      required: [id, kind, label, created]
                      properties: { id: *number, kind: { type: string, enum: [session, api, feed] }, label: *maybe, created: *text }
        default: *error
    post:
      summary: Make a token or a feed key
      x-role: reader
      requestBody: { content: { application/json: { schema: { type: object, properties: { kind: { type: string, enum: [api, feed] }, label: *text } } } } }
      responses: *secret
  /api/me/tokens/{token}:
    delete: { summary: Revoke one, x-role: reader, parameters: [&token { name: token, in: path, required: true, schema: *number }], responses: *done }

  /api/accounts:
    get:
      summary: Every account and application
      x-role: admin
      responses:
        "200": { description: By name, content: { application/json: { schema: { type: object, required: [accounts], properties: { accounts: { type: array, items: *Account } } } } } }
        default: *error
    post:
      summary: Add an account
      x-role: admin
      requestBody: { content: { application/json: { schema: { allOf: [*Login, { type: object, properties: { role: &role { type: string, enum: [reader, editor, admin] } } }] } } } }
      responses:
        "201": &account { description: The account, content: { application/json: { schema: *Account } } }
        default: *error
  /api/accounts/{name}:
    parameters: [*name, &account-id { name: id, in: query, description: "If the account of that name has another id, the answer is 404", schema: *number }]
    patch:
      summary: Set a role, a quota or a password, all or none of them
      x-role: admin
      requestBody: { content: { application/json: { schema: { type: object, properties: { role: *role, megabytes: *number, password: *text, revoke_tokens: *flag } } } } }
      responses: { "200": *account, default: *error }
    delete: { summary: Remove an account and all that it kept, x-role: admin, responses: *done }
  /api/accounts/{name}/decision:
    post:
      summary: Decide its application
      description: If `version` is no longer that of the application, the answer is 409.
      x-role: admin
      parameters: [*name, *account-id]
      requestBody: { content: { application/json: { schema: { type: object, required: [decision], properties: { decision: { type: string, enum: [approve, decline] }, version: *text } } } } }
      responses: *done
  /api/accounts/{name}/tokens:
    get: { summary: "Its sessions, tokens and feed keys", x-role: admin, parameters: [*name, *account-id], responses: *tokens }
  /api/accounts/{name}/tokens/{token}:
    delete: { summary: Revoke one, x-role: admin, parameters: [*name, *account-id, *token], responses: *done }
  /api/pending:
    get:
      summary: How much waits for an admin's decision
      x-role: admin
      responses:
        "200": { description: The counts, content: { application/json: { schema: { type: object, required: [applications, quarantined, incomplete, rejected, failing_feeds], additionalProperties: *number } } } }
        default: *error
  /api/filter:
    get:
      summary: The filter's rules, and the hits that send an item to quarantine
      x-role: admin
      responses: &filter
        "200": { description: The filter, content: { application/json: { schema: { type: object, required: [rules, hits, version], properties: &filter-fields { rules: *text, hits: *number, version: *text } } } } }
        default: *error
    patch:
      summary: Change them, for what is filed from now on
      description: If `version` is no longer that of the rules, the answer is 409.
      x-role: admin
      requestBody: { content: { application/json: { schema: { type: object, properties: *filter-fields } } } }
      responses: *filter
  /api/filter/apply:
    post:
      summary: Apply the rules to what is already stored
      x-role: admin
      responses:
        "200": { description: The items newly held, content: { application/json: { schema: { type: object, required: [held], properties: { held: *number } } } } }
        default: *error
  /api/held/{hold}:
    get:
      summary: What the quarantine or the trash holds
      x-role: admin
      parameters: [&hold { name: hold, in: path, required: true, schema: { type: string, enum: [quarantine, trash] } }, *listed]
      responses:
        "200":
          description: The latest. A quarantined item has `rules` and no `title`.
          content:
            application/json:
              schema:
                type: object
                required: [held, total]
                properties:
                  total: *number
                  held: { type: array, items: { type: object, required: [id, since, title, rules], properties: { id: *text, since: *text, title: *maybe, rules: *maybe } } }
        default: *error
  /api/held/{hold}/{id}:
    parameters: [*hold, *id]
    get:
      summary: A held item, for review
      x-role: admin
      responses: { "200": { description: The story, content: { application/json: { schema: *Story } } }, default: *error }
    delete: { summary: Remove it for good, x-role: admin, responses: *done }
  /api/held/{hold}/{id}/picture:
    get: { summary: "A held photo, or the still of a held clip", x-role: admin, parameters: [*hold, *id], responses: *document }
  /api/held/{hold}/{id}/release:
    post: { summary: Release or restore it, x-role: admin, parameters: [*hold, *id], responses: *done }
  /api/feeds:
    get:
      summary: The feeds that are polled
      x-role: admin
      responses:
        "200": { description: Oldest first, content: { application/json: { schema: { type: object, required: [feeds], properties: { feeds: { type: array, items: &Feed { $ref: "#/components/schemas/Feed" } } } } } } }
        default: *error
    post:
      summary: Poll a feed, on public addresses alone
      x-role: admin
      requestBody: { content: { application/json: { schema: { type: object, required: [url], properties: { url: *text, name: *text, every: *text, folder: *text, zone: *text, full: *flag, enclosures: *flag } } } } }
      responses: { "201": { description: The feed, content: { application/json: { schema: *Feed } } }, default: *error }
  /api/feeds.opml:
    get: { summary: "The feeds as OPML, without passwords", x-role: admin, responses: *document }
    post:
      summary: Poll the feeds in an OPML file, which is the body
      x-role: admin
      requestBody: { required: true, content: *file }
      responses:
        "200":
          description: How many were added and how many were there already, and each that was refused with its `url` and `reason`
          content: { application/json: { schema: { type: object, required: [added, known, refused], properties: { added: *number, known: *number, refused: *objects } } } }
        default: *error
  /api/feeds/{feed}:
    parameters: [&feed-id { name: feed, in: path, required: true, schema: *number }]
    patch:
      summary: Change the choices that are given; an empty text takes one back
      x-role: admin
      requestBody: { content: { application/json: { schema: { type: object, properties: { name: *text, every: *text, folder: *text, zone: *text, full: *flag, enclosures: *flag } } } } }
      responses: { "200": { description: The feed, content: { application/json: { schema: *Feed } } }, default: *error }
    delete: { summary: Stop polling; its items stay, x-role: admin, responses: *done }
  /api/feeds/{feed}/poll:
    post:
      summary: Have it polled now, or after the pause that its server has asked for
      x-role: admin
      parameters: [*feed-id]
      responses: { "202": { description: The feed before the poll, content: { application/json: { schema: *Feed } } }, default: *error }
  /api/status:
    get:
      summary: What `newsfs status --json` prints
      x-role: admin
      responses:
        "200": { description: The status, content: { application/json: { schema: { type: object, required: [items, inbox, problems], properties: { items: *number, problems: *texts } } } } }
        default: *error
  /api/openapi.yaml:
    get: { summary: This description, x-role: reader, responses: *document }
  /metrics:
    get: { summary: The status and the server's counters for Prometheus, x-role: reader, responses: *document }
  /healthz:
    get:
      summary: Whether the store can be read
      security: []
      responses:
        "200": { description: It can, content: { application/json: { schema: { type: object, required: [status], properties: { status: { type: string, enum: [ok] } } } } } }
        default: *error

components:
  securitySchemes:
    token: { type: http, scheme: bearer, description: From `newsfs user token NAME` }
    session: { type: apiKey, in: cookie, name: newsfs_session }
    feedKey: { type: apiKey, in: query, name: key, description: From `newsfs user token --feed NAME` }
  responses:
    Error:
      description: web.md lists the statuses
      content: { application/json: { schema: { type: object, required: [error], properties: { error: *text } } } }
  schemas:
    Item:
      type: object
      required: [id, ref, type, title, date, time, date_from, language, source, url, category, stars, people, places, abstract, event, connector, copies, path]
      properties:
        id: { type: string, pattern: "^[a-z0-9]+$" }
        ref: *maybe
        type: { type: string, enum: [text, image, audio, video] }
        title: *text
        date: *maybe
        time: *maybe
        date_from: *maybe
        language: *maybe
        source: *maybe
        url: *maybe
        byline: *maybe
        category: *maybe
        stars: { type: integer, minimum: 1, maximum: 5 }
        stars_reason: *maybe
        people: *texts
        organisations: *texts
        origin: *maybe
        extra: { type: object, additionalProperties: *text }
        drop: *maybe
        tone: &tone { type: integer, minimum: -100, maximum: 100 }
        tones: { type: object, additionalProperties: *tone }
        places: { type: array, items: *texts }
        abstract: *maybe
        event: *text
        connector: &hex { type: string, pattern: "^[0-9a-f]{8}$" }
        story: *maybe
        story_name: *maybe
        copies: { type: array, items: { type: object, required: [ref, source, date], additionalProperties: *maybe } }
        path: *text
        format: *maybe
        notes: *texts
        feature: { type: object, additionalProperties: *text }
        width: &measure { type: number, nullable: true }
        height: *measure
        duration: *measure
        transcript: { enum: [machine, subtitles, null], description: Who made its transcript.vtt }
        snippet:
          type: object
          description: "`title` and `text` are plain and matching stretches in turn; `second` is the moment of a subtitle."
          required: [title, text, second, in_copy]
          properties: { title: *texts, text: *texts, second: *measure, in_copy: *flag }
    VersionedItem:
      allOf:
        - *Item
        - type: object
          required: [versions]
          properties:
            versions:
              type: array
              description: Who carried it, earliest first. The files of one that is not shown are copies/*_NUMBER.*
              items:
                type: object
                required: [number, kind, shown, source, title, date, time]
                properties: { number: *number, kind: { type: string, enum: [first, reprint, revision] }, shown: *flag, source: *maybe, title: *text, date: *maybe, time: *maybe }
    Story:
      allOf:
        - *Versioned
        - type: object
          required: [body, comments, corrections]
          properties:
            body: *maybe
            description: { type: string, description: "With a transcript, the part of the body before it" }
            comments: *maybe
            corrections:
              type: array
              description: Each field that a user has corrected, with its values as published and as they are now. A place is a list of its levels
              items: { type: object, required: [field, at, was, now], properties: { field: *text, at: *text, was: &values { type: array, items: { oneOf: [*text, *texts] } }, now: *values } }
    Event:
      type: object
      required: [connector, name, began, ended, count, sources, stars]
      properties: { connector: *hex, name: *text, began: *maybe, ended: *maybe, count: *number, sources: *number, stars: *number }
    RunningStory:
      type: object
      required: [story, name, began, ended, count, event_count]
      properties: { story: *hex, name: *text, began: *maybe, ended: *maybe, count: *number, event_count: *number }
    Tag:
      type: object
      description: "`query` is `q`, narrowed to this value."
      required: [key, name, count, query]
      properties: { key: *text, name: *text, count: *number, query: *maybe }
    Subscription:
      type: object
      required: [id, name, query, kind, fields, template, schedule, unread, deliveries]
      properties: { name: *text, query: *text, kind: *kind, fields: *maybe, template: *maybe, schedule: *maybe, per_event: *flag, min_mentions: { type: integer, nullable: true }, unread: *number, deliveries: *objects }
    File:
      type: object
      required: [file, size_bytes]
      properties: { file: *text, size_bytes: *number, reason: *maybe, receipt: *text }
    Feed:
      type: object
      required: [id, name, url, state, public_only, entries, last_news, problem]
      properties: { id: *number, name: *maybe, url: *text, state: *text, public_only: *flag, entries: *number, last_news: *maybe, problem: *maybe }
    Login:
      type: object
      required: [name, password]
      properties: { name: *text, password: { type: string, format: password } }
    Account:
      type: object
      required: [id, name, role, quota_bytes, uploaded_bytes, created, application]
      properties:
        id: *number
        name: *text
        role: { type: string, enum: [applicant, reader, editor, admin] }
        quota_bytes: &bytes { type: integer, nullable: true }
        uploaded_bytes: *number
        created: *text
        application:
          type: object
          nullable: true
          properties: { version: *text, for: { type: string, enum: [account, quota] }, quota_bytes: *bytes, note: *maybe, since: *text }
