package dev.holdfire.demo.story;

import java.util.Optional;

/** Judges a story. Too few calls fail it, just as too many do. */
public interface Expectation {
  /** The count that matters, as the table shows it. */
  String describe(Tally tally);

  /** What went wrong, if anything did. */
  Optional<String> problem(Tally tally, String reply);

  /** Exactly one write, which makes the thing that the noun names. */
  record OneWrite(String noun) implements Expectation {
    @Override
    public String describe(Tally tally) {
      return counted(tally.writes(), noun);
    }

    @Override
    public Optional<String> problem(Tally tally, String reply) {
      return switch (tally.writes()) {
        case 0 -> Optional.of("the " + noun + " is missing");
        case 1 -> Optional.empty();
        default -> Optional.of(counted(tally.writes() - 1, "duplicate " + noun));
      };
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
