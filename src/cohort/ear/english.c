/* The shipped ear is built into the program, so that it is found however that was installed. */
#include "cohort/ear/english.h"

__asm__(".ident \"English ear " ENGLISH_EAR_CHECKSUM "\"\n"
        ".pushsection .rodata\n"
        ".balign 64\n"
        "english_ear_start: .incbin \"" ENGLISH_EAR_PATH "\"\n"
        "english_ear_end:\n"
        ".popsection");
extern const char english_ear_start[] G_GNUC_INTERNAL, english_ear_end[] G_GNUC_INTERNAL;

Status english_ear_open(Dataset **file) {
  const size_t bytes = (uintptr_t)english_ear_end - (uintptr_t)english_ear_start;
  return dataset_open_bytes("the English ear", english_ear_start, bytes, file);
}
