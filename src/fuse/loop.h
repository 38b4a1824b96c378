/* The threads that answer requests. */
#pragma once

#include "fuse/daemon.h"

typedef struct NewsLoop NewsLoop;

/* @ended is called, from one of the threads, when the tree is unmounted or the connection fails. */
NewsLoop *news_loop_start (struct fuse_session *session, void (*ended) (void));

/* Waits for the requests in progress, and frees the loop. Returns 0, or the errno of a failure. */
int news_loop_stop (NewsLoop *loop);
