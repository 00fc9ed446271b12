package dev.holdfire.demo.story;

import java.util.Optional;

/** Judges a story. Too few calls fail it, just as too many do. */
public interface Expectation {
  /** The count that matters, as the table shows it. */
  String describe(Tally tally);

  /** What went wrong, if anything did. */
  Optional<String> problem(Tally tally, String reply);

  /** Exactly so many writes, each of which makes the thing that the noun names. */
  record Writes(int count, String noun) implements Expectation {
    @Override
    public String describe(Tally tally) {
      return counted(tally.writes(), noun);
    }

    @Override
    public Optional<String> problem(Tally tally, String reply) {
      int excess = tally.writes() - count;
      if (excess == 0) {
        return Optional.empty();
      }
      return Optional.of(
          excess > 0 ? counted(excess, "duplicate " + noun) : counted(-excess, noun) + " missing");
    }
  }

  /** The count is right, and the service's answer reaches the reply in the end. */
  record Answered(Expectation count, String answer) implements Expectation {
    @Override
    public String describe(Tally tally) {
      return count.describe(tally);
    }

    @Override
    public Optional<String> problem(Tally tally, String reply) {
      return count
          .problem(tally, reply)
          .or(
              () ->
                  reply.contains(answer) ? Optional.empty() : Optional.of("the answer is missing"));
    }
  }

  /** One update meets a conflict, and the next, from the current version, goes through. */
  record Reconciled() implements Expectation {
    @Override
    public String describe(Tally tally) {
      return counted(tally.turnedAway(), "stale update");
    }

    @Override
    public Optional<String> problem(Tally tally, String reply) {
      return tally.turnedAway() == 1
          ? new Writes(1, "update").problem(tally, reply)
          : Optional.of(describe(tally) + " instead of 1");
    }
  }

  /** The service's answer reaches the reply in the end. */
  record RecoveredRead(String answer) implements Expectation {
    @Override
    public String describe(Tally tally) {
      return counted(tally.reads(), "read");
    }

    @Override
    public Optional<String> problem(Tally tally, String reply) {
      return reply.contains(answer) ? Optional.empty() : Optional.of("the read did not recover");
    }
  }

  /** The read is tried as often as the cap allows. */
  record CappedRead(int cap) implements Expectation {
    @Override
    public String describe(Tally tally) {
      return counted(tally.reads(), "read");
    }

    @Override
    public Optional<String> problem(Tally tally, String reply) {
      if (tally.reads() == cap) {
        return Optional.empty();
      }
      String verb = tally.reads() > cap ? "passed" : "stopped short of";
      return Optional.of("the reads " + verb + " the cap of " + cap);
    }
  }

  private static String counted(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
