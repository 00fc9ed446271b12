package dev.holdfire.it.chaos;

/** What the service does to a write. */
enum Fault {
  /** Only for a call's first request, which its sender aims at a closed port. */
  REFUSE_CONNECTION(3),
  /** Closes the connection and does nothing. */
  LOSE_REQUEST(3),
  /** Writes, and closes the connection. */
  LOSE_ANSWER(3),
  /** Writes, and says nothing until the client has timed out. */
  STALL(1),
  /** Writes, and answers 500. */
  FAIL_AFTER_WRITE(2),
  /** Writes the first half of a batch, and says so. */
  HALF_APPLY(15),
  /** Does nothing, and answers 422, or 451 to a mail's end. */
  REJECT(3),
  /** Does nothing, and answers 429, or 421 to a mail's recipient. */
  THROTTLE(3),
  NONE(0);

  /** Fewer than a retry's attempts, so that rejections alone never fail a call. */
  private static final int FAULTY_REQUESTS = 2;

  private final int percent;

  Fault(int percent) {
    this.percent = percent;
  }

  /** For the n-th request of a logical call, from 1. */
  static Fault of(long seed, String call, int request, boolean isBatch) {
    int roll = Job.dice(seed, call + "#" + request).nextInt(100);
    for (Fault fault : values()) {
      roll -= fault == HALF_APPLY && !isBatch ? 0 : fault.percent;
      if (roll < 0 && request <= FAULTY_REQUESTS) {
        return fault == REFUSE_CONNECTION && request > 1 ? NONE : fault;
      }
    }
    return NONE;
  }

  static boolean refusesFirstConnection(long seed, String call) {
    return of(seed, call, 1, false) == REFUSE_CONNECTION;
  }

  boolean leavesDoubt() {
    return this != NONE && this != REJECT && this != THROTTLE && this != REFUSE_CONNECTION;
  }
}
