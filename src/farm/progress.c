#include "farm/progress.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

enum { BAR_WIDTH = 24 };

/* Under mpirun a rank's standard error is a pipe, and what counts is mpirun's own. */
static bool on_terminal(void) {
  g_autofree char *link = g_strdup_printf("/proc/%d/fd/2", getppid());
  g_autofree char *target = g_getenv("OMPI_COMM_WORLD_SIZE") ? g_file_read_link(link, NULL) : NULL;
  return isatty(STDERR_FILENO) || (target && g_str_has_prefix(target, "/dev/pts/"));
}

/* For programs that draw a bar of their own; 0 if it is not set. */
static double asked_interval(void) {
  const char *seconds = g_getenv("PERCEPT_PROGRESS_SECONDS");
  return seconds ? g_ascii_strtod(seconds, NULL) : 0;
}

static double report_interval(const Progress *progress, double elapsed) {
  if (asked_interval() > 0) return asked_interval();
  return progress->terminal ? 0.2 : CLAMP(elapsed / 5, 5, 300);
}

Progress progress_start(int runs, int runs_done, double work, bool quiet) {
  Progress progress = {.quiet = quiet,
                       .terminal = asked_interval() <= 0 && on_terminal(),
                       .started = clock_seconds(),
                       .runs = runs,
                       .runs_done = runs_done,
                       .work = work};
  progress.pace_from.time = progress.started;
  progress.next_report =
      progress.started + (asked_interval() > 0 ? 0 : report_interval(&progress, 0));
  return progress;
}

void progress_advance(Progress *progress, double work_in_hand, double now) {
  /* A run may read recordings for long before it advances, which says nothing of its pace. */
  if (progress->reached == 0 && progress->work_done == 0 && work_in_hand > 0)
    progress->pace_from = (Mark){now, work_in_hand};
  progress->reached = CLAMP(progress->work_done + work_in_hand, progress->reached, progress->work);
}

double progress_seconds_left(const Progress *progress, double now) {
  const Mark from = progress->pace_from;
  if (progress->reached <= from.work) return NAN;
  return (progress->work - progress->reached) * (now - from.time) / (progress->reached - from.work);
}

void progress_show(Progress *progress, double work_in_hand) {
  const double now = clock_seconds(), elapsed = now - progress->started;
  progress_advance(progress, work_in_hand, now);
  if (progress->quiet || now < progress->next_report) return;
  progress->next_report = now + report_interval(progress, elapsed);
  const double fraction = progress->reached / progress->work;
  const double seconds_left = progress_seconds_left(progress, now);
  g_autofree char *left = isnan(seconds_left) ? NULL : clock_format(seconds_left);
  g_autoptr(GString) line = g_string_new(progress->terminal ? "\r\033[K" : "");
  for (int i = 0; progress->terminal && i <= BAR_WIDTH; i++)
    g_string_append(line, i == BAR_WIDTH ? " " : i < (int)(fraction * BAR_WIDTH) ? "█" : "░");
  g_string_append_printf(line, "%3.0f%%  %d of %d runs", 100 * fraction, progress->runs_done,
                         progress->runs);
  if (left) g_string_append_printf(line, ", about %s left", left);
  fprintf(stderr, "%s%s", line->str, progress->terminal ? "" : "\n");
  progress->drawn = progress->terminal;
}

void progress_clear(Progress *progress) {
  if (progress->drawn) fputs("\r\033[K", stderr);
  progress->drawn = false;
}

void progress_say(Progress *progress, const char *format, ...) {
  if (progress->quiet) return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  progress_clear(progress);
  fprintf(stderr, "%s\n", line);
}
