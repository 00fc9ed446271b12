package dev.holdfire.it.chaos;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A piece of work for the application. Jobs come in pairs that differ only in their tenant, so that
 * each call has a neighbour with equal arguments, key and request id that it must not meet.
 */
record Job(long seed, int number, boolean isDelegated) {
  // These follow a call's name, to name those of its effects that are no request.
  static final String ROW = ".row";
  static final String MAIL = ".mail";
  static final String LINE = ".line";

  private static final int BATCH = 4;
  private static final double HEDGED = 0.05;

  /** The stack that a job's calls go through. */
  enum Kind {
    TICKET(1, false),
    REMINDERS(2, true),
    CHARGE(1, true),
    REFUND(1, true),
    IMPORT(1, false),
    CASE(1, false),
    ORDER(1, false),
    BOOKING(1, false),
    QUOTE(1, false),
    EXPORT(1, false),
    /** It has runs of its own, in which every job is of this kind. */
    DELEGATION(1, true);

    final int calls;

    /** Whether a probe or the service's own deduplication lets it finish after any fault. */
    final boolean alwaysFinishes;

    Kind(int calls, boolean alwaysFinishes) {
      this.calls = calls;
      this.alwaysFinishes = alwaysFinishes;
    }

    /** Whether it has had an effect by the time that any of its requests can fail. */
    boolean writesFirst() {
      return this == ORDER || this == EXPORT;
    }
  }

  /** The first jobs of a seed that have at least so many logical calls between them. */
  static List<Job> withCalls(long seed, int calls, boolean areDelegated) {
    List<Job> jobs = new ArrayList<>();
    for (int planned = 0; planned < calls; planned += jobs.get(jobs.size() - 1).kind().calls) {
      jobs.add(new Job(seed, jobs.size(), areDelegated));
    }
    return jobs;
  }

  /** Depends on nothing but the seed and the question, whichever thread or process asks first. */
  static SplittableRandom dice(long seed, String question) {
    long state = seed;
    for (int i = 0; i < question.length(); i++) {
      state = new SplittableRandom(state + question.charAt(i)).nextLong();
    }
    return new SplittableRandom(state);
  }

  Kind kind() {
    return isDelegated
        ? Kind.DELEGATION
        : Kind.values()[dice(seed, subject()).nextInt(Kind.values().length - 1)];
  }

  String tenant() {
    return number % 2 == 0 ? "acme" : "globex";
  }

  String subject() {
    return "order-" + number / 2;
  }

  /** Whether it is first delivered twice at once. */
  boolean isHedged() {
    return dice(seed, "hedge " + number).nextDouble() < HEDGED;
  }

  /** Names a logical call in the service's log. It is no part of any call's identity. */
  String call(int step) {
    return number + "." + step;
  }

  /** What one of its calls leaves in the service's log, if it succeeds. */
  List<String> effectsOf(String call) {
    return switch (kind()) {
      case TICKET, REMINDERS, CHARGE, REFUND, CASE, DELEGATION -> List.of(call);
      case IMPORT -> IntStream.range(0, BATCH).mapToObj(i -> call + "." + i).toList();
      case ORDER -> List.of(call + ROW, call, call + MAIL);
      case BOOKING -> List.of(call + ROW, call);
      case QUOTE -> List.of(call + MAIL);
      case EXPORT -> List.of(call + LINE, call);
    };
  }

  /** Its steps that can fail, in their order. */
  List<String> sendings() {
    return switch (kind()) {
      case ORDER -> List.of(call(1), call(1) + MAIL);
      case QUOTE -> List.of(call(1) + MAIL);
      default -> calls();
    };
  }

  List<String> calls() {
    return IntStream.rangeClosed(1, kind().calls).mapToObj(this::call).toList();
  }
}
