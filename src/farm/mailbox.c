#include "farm/mailbox.h"

/* A message is its number, padding that keeps the body aligned, and the body. */
enum { HEADER_BYTES = 8 };

typedef struct {
  MPI_Request request;
  char *buffer;
  size_t bytes;
} Sending;

struct Mailbox {
  MPI_Comm comm;
  GQueue sending;
  size_t backlog;
  char *received;
};

Mailbox *mailbox_create(MPI_Comm comm) {
  Mailbox *mailbox = g_new0(Mailbox, 1);
  MPI_Comm_dup(comm, &mailbox->comm);
  return mailbox;
}

size_t mailbox_backlog(Mailbox *mailbox) {
  for (Sending *oldest = NULL; (oldest = g_queue_peek_head(&mailbox->sending));) {
    int sent = 0;
    MPI_Test(&oldest->request, &sent, MPI_STATUS_IGNORE);
    if (!sent) break;
    mailbox->backlog -= oldest->bytes;
    g_free(oldest->buffer);
    g_free(g_queue_pop_head(&mailbox->sending));
  }
  return mailbox->backlog;
}

void mailbox_destroy(Mailbox *mailbox) {
  if (!mailbox) return;
  while (mailbox_backlog(mailbox)) mailbox_pause();
  MPI_Comm_free(&mailbox->comm);
  g_free(mailbox->received);
  g_free(mailbox);
}

void mailbox_send(Mailbox *mailbox, int to, Message message) {
  Sending *sending = g_new(Sending, 1);
  sending->bytes = HEADER_BYTES + message.bytes;
  sending->buffer = g_malloc0(sending->bytes);
  memcpy(sending->buffer, &message.number, sizeof message.number);
  if (message.bytes) memcpy(sending->buffer + HEADER_BYTES, message.body, message.bytes);
  MPI_Isend(sending->buffer, narrow(sending->bytes), MPI_BYTE, to, (int)message.tag, mailbox->comm,
            &sending->request);
  g_queue_push_tail(&mailbox->sending, sending);
  mailbox->backlog += sending->bytes;
}

bool mailbox_receive(Mailbox *mailbox, Message *message) {
  int waiting = 0, bytes = 0;
  MPI_Status probed;
  g_clear_pointer(&mailbox->received, g_free);
  mailbox_backlog(mailbox);
  /* A probe that finds nothing makes progress, which may bring in a message. */
  for (int attempt = 0; attempt < 2 && !waiting; attempt++)
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, mailbox->comm, &waiting, &probed);
  if (!waiting) return false;
  MPI_Get_count(&probed, MPI_BYTE, &bytes);
  mailbox->received = g_malloc(bytes);
  MPI_Recv(mailbox->received, bytes, MPI_BYTE, probed.MPI_SOURCE, probed.MPI_TAG, mailbox->comm,
           MPI_STATUS_IGNORE);
  *message = (Message){(Tag)probed.MPI_TAG, probed.MPI_SOURCE, 0, mailbox->received + HEADER_BYTES,
                       bytes - HEADER_BYTES};
  memcpy(&message->number, mailbox->received, sizeof message->number);
  return true;
}

void mailbox_pause(void) { g_usleep(200); }
