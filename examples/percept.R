# The steps of the notebooks from R, through CSV. It needs no package, and percept on PATH.

# Runs the program, and stops if it fails. Its message is printed above R's.
percept <- function(..., stdout = "") {
  status <- system2("percept", shQuote(c(...)), stdout = stdout)
  if (status != 0) stop("percept ended with status ", status, call. = FALSE)
}

# What a command prints, as a data frame. Only an empty cell is missing, so the word "NA" survives,
# and the columns named in `text` stay text, so "007" and the letters T and F do.
percept_table <- function(..., text = c("letter", "item", "response", "word", "candidate")) {
  file <- tempfile(fileext = ".csv")
  on.exit(unlink(file))
  percept(..., stdout = file)
  table <- read.csv(file, colClasses = "character", na.strings = "", check.names = FALSE,
                    encoding = "UTF-8")
  table[] <- lapply(table, sub, pattern = "^'('*[-=+@\t\r])", replacement = "\\1")
  others <- !names(table) %in% text
  table[others] <- lapply(table[others], type.convert, as.is = TRUE, na.strings = character())
  table
}

# Letters: a psychometric curve.
writeLines(c(
  "model: letters",
  "runs: 4",
  "presentations: 20000",
  "image_size: 16",
  "test_images: 20",
  "vary: {test_contrast: [0.2, 0.6, 1]}"
), "letters.yaml")
percept("run", "letters.yaml", "-o", "letters.nc")
means <- percept_table("summary", "letters.nc", "--csv")
print(means[c("test_contrast", "accuracy", "accuracy_low", "accuracy_high")])
times <- percept_table("export", "letters.nc", "rt")
print(head(times))

# These times are synthetic, so expect no fit. Put your own in their place.
write.csv(data.frame(letter = LETTERS, rt = 450:475), "human.csv", row.names = FALSE)
fits <- percept_table("correlate", "letters.nc", "--human", "human.csv", "--csv")
print(fits[c("test_contrast", "human_n", "human_correlation", "human_low", "human_high")])

# Words: two item sets of Allopenna, Magnuson and Tanenhaus (1998).
items <- data.frame(word = c("beaker", "carrot"), cohort = c("beetle", "carriage"),
                    rhyme = c("speaker", "parrot"))
write.csv(items, "items.csv", row.names = FALSE, na = "")
writeLines(c(
  "model: cohort",
  "runs: 2",
  "lexicon_size: 200",
  "decoder: softmax",
  "training_tokens: 32",
  "trials: items.csv",
  "trial_roles: [cohort, rhyme]"
), "words.yaml")
percept("run", "words.yaml", "-o", "words.nc", "--save-model", "words-{run}.nc")
course <- percept_table("summary", "words.nc", "--steps", "--csv")
print(xtabs(probability ~ position + role, course))
heard <- percept_table("decode", "words-0.nc", "--trials", "items.csv", "--csv")
print(heard[c("item", "response", "rt")])
