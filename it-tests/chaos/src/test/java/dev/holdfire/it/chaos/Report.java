package dev.holdfire.it.chaos;

import java.util.List;
import java.util.regex.Pattern;

/**
 * What the application says of one delivery of a job.
 *
 * @param effects that it believes to exist, also where the job failed
 * @param errors that it or its model was given
 */
record Report(int job, boolean isDone, boolean timedOut, List<String> effects, String errors) {
  /** Why Holdfire held a call back. */
  enum Refusal {
    RUNNING("is still running"),
    IN_DOUBT("an identical call ended|that action may have happened|was not tried again"),
    /** Every result here can be stored, no key is reused, and the ledger is never taken away. */
    NEVER_RIGHT(
        "already applied|already used|could not be recorded|already timed out|wrong answer");

    private final Pattern words;

    Refusal(String words) {
      this.words = Pattern.compile(words);
    }
  }

  static Report parse(String line) {
    String[] fields = line.split("\t", 5);
    return new Report(
        Integer.parseInt(fields[0]),
        Boolean.parseBoolean(fields[1]),
        Boolean.parseBoolean(fields[2]),
        fields[3].isEmpty() ? List.of() : List.of(fields[3].split(" ", -1)),
        fields[4]);
  }

  String line() {
    return job
        + "\t"
        + isDone
        + "\t"
        + timedOut
        + "\t"
        + String.join(" ", effects)
        + "\t"
        + errors.replace('\n', ' ').replace('\r', ' ');
  }

  boolean has(Refusal refusal) {
    return refusal.words.matcher(errors).find();
  }
}
