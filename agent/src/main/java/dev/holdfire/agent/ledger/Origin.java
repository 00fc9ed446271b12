package dev.holdfire.agent.ledger;

import dev.holdfire.agent.identity.Digest;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an invocation when an attempt begins.
 *
 * @param boundArguments what the caller's key is bound to; null without a key
 * @param slots its places in the requests that it belongs to
 * @param arguments as JSON, where they are to be stored
 * @param user the fingerprint of the signed-in user who made the call, or that of the {@linkplain
 *     #ofCredentials credentials} of its request, or {@link #NO_USER}
 * @param sharedCall the key that the call has without its user, if another user's entry was there
 *     and this one was set aside under a key of its own
 */
public record Origin(
    UUID id,
    String tool,
    @Nullable Digest boundArguments,
    @Nullable SpanRef firstSpan,
    Windows windows,
    List<Slot> slots,
    @Nullable String arguments,
    long user,
    @Nullable Digest sharedCall,
    Particulars particulars) {
  public static final long NO_USER = 0;

  public Origin(
      UUID id,
      String tool,
      @Nullable Digest boundArguments,
      @Nullable SpanRef firstSpan,
      Windows windows,
      List<Slot> slots) {
    this(
        id, tool, boundArguments, firstSpan, windows, slots, null, NO_USER, null, Particulars.NONE);
  }

  /** The fingerprint of a caller whom nobody has named. It is even, and that of a user is odd. */
  public static long ofCredentials(Digest credentials) {
    return (credentials.first() | 3) - 1;
  }

  /** Whether a fingerprint is that of a signed-in user. */
  public static boolean isSignedIn(long fingerprint) {
    return (fingerprint & 1) == 1;
  }

  public Origin within(Windows other) {
    return new Origin(
        id,
        tool,
        boundArguments,
        firstSpan,
        other,
        slots,
        arguments,
        user,
        sharedCall,
        particulars);
  }

  public Origin describedBy(Particulars whose) {
    return new Origin(
        id, tool, boundArguments, firstSpan, windows, slots, arguments, user, sharedCall, whose);
  }

  public Origin madeBy(long signedIn, @Nullable Digest setAsideFrom) {
    return new Origin(
        id,
        tool,
        boundArguments,
        firstSpan,
        windows,
        slots,
        arguments,
        signedIn,
        setAsideFrom,
        particulars);
  }

  /**
   * Whether a key's arguments are those of this call, or neither has a key. The memory ledger keeps
   * 64 bits of their digest, which is plenty to tell apart the uses of one key.
   */
  public boolean isBoundTo(@Nullable Digest given) {
    if (boundArguments == null || given == null) {
      return boundArguments == null && given == null;
    }
    return boundArguments.first() == given.first();
  }

  /**
   * For how long after its outcome an entry counts.
   *
   * @param inDoubt after a verdict, what was left of the hold
   * @param replay for how long a success is replayed; 0 if a repeat would run
   */
  public record Windows(long inDoubt, long settled, long replay) {
    public Windows holdingDoubtFor(long window) {
      return window == inDoubt ? this : new Windows(window, settled, replay);
    }
  }

  /**
   * The n-th identical call of one request. A success leaves a receipt under its key.
   *
   * @param run the run that made the call; {@link #NO_RUN} if somebody settled it from outside
   * @param keep for how long the receipt counts
   * @param request a fingerprint of the request and the tool, by which a ledger that has to forget
   *     the receipt remembers that it did. A ledger that forgets nothing need not keep it
   */
  public record Slot(Digest key, long run, long keep, long request, Keeps keeps) {
    public static final long NO_RUN = 0;

    /** What its receipt is for. A store need not keep this, since more does no harm. */
    public enum Keeps {
      /** A replay. */
      RESULT,
      /** A refusal, which needs no result. */
      FACT,
      /** A line in the log, so that a full ledger may forget it first. */
      HINT
    }

    public Slot(Digest key, long run, long keep, long request) {
      this(key, run, keep, request, Keeps.RESULT);
    }

    public Slot(Digest key, long run, long keep) {
      this(key, run, keep, 0);
    }
  }
}
