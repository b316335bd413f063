/* The farm's messages. Sending never waits for the receiver. */
#pragma once

#include "base/comm.h"

typedef enum {
  /* to rank 0 */
  TAG_RECORD,
  TAG_FAILURE, /* the number is a status, the body its message */
  TAG_SAVE_PIECE,
  TAG_LOAD_PIECE,
  TAG_MODEL_BLOCK,
  TAG_WAVE_DONE, /* the body is the seconds spent waiting for jobs */
  /* from rank 0 */
  TAG_JOBS, /* none means that no more will come */
  TAG_PIECE,
  TAG_STOP,
  TAG_WAVE_END
} Tag;

typedef struct {
  Tag tag;
  int from, number; /* the number is usually a job */
  const void *body;
  size_t bytes;
} Message;

typedef struct Mailbox Mailbox;

Mailbox *mailbox_create(MPI_Comm comm);
/* Waits for the sends to complete. */
void mailbox_destroy(Mailbox *mailbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mailbox, mailbox_destroy)

void mailbox_send(Mailbox *mailbox, int to, Message message);
/* The body stays valid until the next call. */
bool mailbox_receive(Mailbox *mailbox, Message *message);
/* Bytes that are still on their way out. */
size_t mailbox_backlog(Mailbox *mailbox);
/* What a rank does while it has nothing to do: a blocking receive would burn its core. */
void mailbox_pause(void);
